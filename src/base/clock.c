#include "base/clock.h"

#include <time.h>

#include "base/buffer.h"
#include "base/list.h"

enum { SECONDS_PER_DAY = 86400, DAYS_PER_400_YEARS = 146097, EPOCH_FROM_MARCH_OF_YEAR_0 = 719468 };

static int64_t read_clock(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

Instant clock_now(void) {
    return read_clock(CLOCK_REALTIME);
}

Duration clock_monotonic(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static int64_t floor_divide(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

/* Both conversions count years from March, which puts the leap day last. */
int64_t date_to_days(Date date) {
    int64_t year = (int64_t)date.year - (date.month <= 2);
    int64_t month = (date.month + 9) % 12;
    int64_t leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return year * 365 + leap_days + (153 * month + 2) / 5 + date.day - 1 -
           EPOCH_FROM_MARCH_OF_YEAR_0;
}

Date date_from_days(int64_t days) {
    int year = (int)floor_divide((days + EPOCH_FROM_MARCH_OF_YEAR_0) * 400, DAYS_PER_400_YEARS) + 1;
    while (date_to_days((Date){year, 3, 1}) > days)
        year--;
    int day_of_year = (int)(days - date_to_days((Date){year, 3, 1}));
    int month = (5 * day_of_year + 2) / 153;
    return (Date){year + (month >= 10), (month + 2) % 12 + 1,
                  day_of_year - (153 * month + 2) / 5 + 1};
}

/* Whether `text` starts like `shape`, in which 0 stands for any digit. */
static bool has_shape(String text, const char *shape) {
    for (size_t i = 0; shape[i] != '\0'; i++)
        if (i >= text.length || (shape[i] == '0' ? !ascii_is_digit(text.bytes[i])
                                                 : ascii_upper(text.bytes[i]) != shape[i]))
            return false;
    return true;
}

static int two_digits(String text, size_t at) {
    return (text.bytes[at] - '0') * 10 + text.bytes[at + 1] - '0';
}

bool date_parse(String text, Date *date) {
    if (text.length != 10 || !has_shape(text, "0000-00-00"))
        return false;
    Date read = {two_digits(text, 0) * 100 + two_digits(text, 2), two_digits(text, 5),
                 two_digits(text, 8)};
    Date real = date_from_days(date_to_days(read));
    if (real.month != read.month || real.day != read.day)
        return false;
    *date = read;
    return true;
}

static void add_padded(Buffer *out, const char *before, int64_t number, int width) {
    buffer_add_text(out, before);
    for (int64_t bound = 10; --width > 0; bound *= 10)
        if (number >= 0 && number < bound)
            buffer_add_byte(out, '0');
    buffer_add_integer(out, number);
}

static void add_date(Buffer *out, Date date) {
    add_padded(out, "", date.year, 4);
    add_padded(out, "-", date.month, 2);
    add_padded(out, "-", date.day, 2);
}

String date_format(Arena *arena, Date date) {
    Buffer out = {.arena = arena};
    add_date(&out, date);
    return buffer_string(&out);
}

Date date_local(Instant instant) {
    time_t seconds = floor_divide(instant, SECOND);
    struct tm local = {0};
    localtime_r(&seconds, &local);
    return (Date){local.tm_year + 1900, local.tm_mon + 1, local.tm_mday};
}

/* Reads ".123" at `*at`, if it is there, as that part of `unit`. */
static bool read_fraction(String text, size_t *at, Duration unit, Duration *fraction) {
    *fraction = 0;
    if (*at >= text.length || text.bytes[*at] != '.')
        return true;
    size_t start = ++*at;
    for (; *at < text.length && ascii_is_digit(text.bytes[*at]); ++*at) {
        unit /= 10;
        *fraction += unit * (text.bytes[*at] - '0');
    }
    return *at > start;
}

static bool read_zone(String zone, int *offset_seconds) {
    *offset_seconds = 0;
    if (string_is_fold(zone, "Z"))
        return true;
    if (zone.length != 6 || !(has_shape(zone, "+00:00") || has_shape(zone, "-00:00")))
        return false;
    int hours = two_digits(zone, 1), minutes = two_digits(zone, 4);
    *offset_seconds = (hours * 3600 + minutes * 60) * (zone.bytes[0] == '-' ? -1 : 1);
    return hours < 24 && minutes < 60;
}

bool timestamp_parse(String text, int64_t *unix_seconds, int32_t *nanoseconds) {
    Date date;
    Duration fraction;
    int offset;
    size_t at = strlen("0000-00-00T00:00:00");
    if (!has_shape(text, "0000-00-00T00:00:00") || !date_parse(string_slice(text, 0, 10), &date) ||
        !read_fraction(text, &at, SECOND, &fraction) ||
        !read_zone(string_slice(text, at, NOT_FOUND), &offset))
        return false;
    int64_t hour = two_digits(text, 11), minute = two_digits(text, 14);
    int64_t second = two_digits(text, 17);
    int64_t total = date_to_days(date) * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second;
    bool is_leap_second = second == 60 && (total - offset) % SECONDS_PER_DAY == 0;
    if (hour > 23 || minute > 59 || (second > 59 && !is_leap_second))
        return false;
    *unix_seconds = total - offset;
    if (nanoseconds)
        *nanoseconds = (int32_t)fraction;
    return true;
}

static void add_timestamp(Buffer *out, int64_t unix_seconds) {
    int64_t days = floor_divide(unix_seconds, SECONDS_PER_DAY);
    int64_t second = unix_seconds - days * SECONDS_PER_DAY;
    add_date(out, date_from_days(days));
    add_padded(out, "T", second / 3600, 2);
    add_padded(out, ":", second / 60 % 60, 2);
    add_padded(out, ":", second % 60, 2);
}

String timestamp_format(Arena *arena, int64_t unix_seconds) {
    Buffer out = {.arena = arena};
    add_timestamp(&out, unix_seconds);
    buffer_add_byte(&out, 'Z');
    return buffer_string(&out);
}

String instant_format(Arena *arena, Instant instant) {
    Buffer out = {.arena = arena};
    int64_t seconds = floor_divide(instant, SECOND);
    add_timestamp(&out, seconds);
    add_padded(&out, ".", (instant - seconds * SECOND) / MILLISECOND, 3);
    buffer_add_byte(&out, 'Z');
    return buffer_string(&out);
}

static Duration unit_of(String name) {
    static const struct {
        const char *name;
        Duration length;
    } units[] = {{"ns", 1},     {"us", MICROSECOND}, {"µs", MICROSECOND}, {"ms", MILLISECOND},
                 {"s", SECOND}, {"m", MINUTE},       {"h", HOUR}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_is(name, units[i].name))
            return units[i].length;
    return 0;
}

static size_t skip_while_numeric(String text, size_t at, bool numeric) {
    while (at < text.length && (ascii_is_digit(text.bytes[at]) || text.bytes[at] == '.') == numeric)
        at++;
    return at;
}

bool duration_parse(String text, Duration *duration) {
    /* A century at most, so that callers can add durations to clock readings. */
    const Duration longest = HOUR * 24 * 365 * 100;
    Duration total = 0;
    for (size_t at = 0; at < text.length && !string_is(text, "0");) {
        size_t unit_start = skip_while_numeric(text, at, true);
        size_t end = skip_while_numeric(text, unit_start, false);
        Duration unit = unit_of(string_slice(text, unit_start, end)), fraction;
        String number = string_slice(text, at, unit_start);
        size_t point = string_slice(number, 0, string_find_byte(number, '.', 0)).length;
        int64_t whole = 0;
        if (unit == 0 || number.length == 0 ||
            (point > 0 && !string_to_int64(string_slice(number, 0, point), &whole)) ||
            !read_fraction(number, &point, unit, &fraction) || point < number.length ||
            whole > (longest - total) / unit)
            return false;
        total += whole * unit + fraction;
        at = end;
    }
    if (text.length > 0)
        *duration = total;
    return text.length > 0;
}

const char *duration_format(Arena *arena, Duration duration) {
    if (duration >= SECOND)
        return text_format(arena, "%.1fs", (double)duration / SECOND);
    Buffer out = {.arena = arena};
    buffer_add_integer(&out, duration / MILLISECOND);
    buffer_add_text(&out, "ms");
    return buffer_text(&out);
}
