#include "openapi/schema/formats.h"

#include <arpa/inet.h>

#include "base/clock.h"
#include "base/regex.h"
#include "openapi/schema/uri_syntax.h"

enum { DAY_MINUTES = 24 * 60, DATE_LENGTH = 10, LABEL_LIMIT = 63, HOSTNAME_LIMIT = 253 };

static size_t count_digits(String text, size_t from) {
    return string_skip_digits(text, from) - from;
}

/* In `shape`, 9 is a digit, f a hexadecimal digit, and anything else itself. */
static bool has_shape(String text, const char *shape) {
    if (text.length != strlen(shape))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (shape[i] == '9'   ? !ascii_is_digit(c)
            : shape[i] == 'f' ? ascii_hex_value(c) < 0
                              : c != shape[i])
            return false;
    }
    return true;
}

static int two_digits(String text, size_t at) {
    return (text.bytes[at] - '0') * 10 + text.bytes[at + 1] - '0';
}

/* HH:MM as minutes, or -1. */
static int parse_minutes(String text) {
    if (!has_shape(text, "99:99") || two_digits(text, 0) > 23 || two_digits(text, 3) > 59)
        return -1;
    return two_digits(text, 0) * 60 + two_digits(text, 3);
}

static bool is_date(String text) {
    Date date;
    return date_parse(text, &date);
}

/* HH:MM:SS[.fraction](Z|+HH:MM|-HH:MM) */
static bool is_time(String text) {
    int minutes = parse_minutes(string_slice(text, 0, 5));
    if (minutes < 0 || !has_shape(string_slice(text, 5, 8), ":99"))
        return false;
    String zone = string_slice(text, 8, NOT_FOUND);
    if (string_starts_with(zone, STRING(".")) && count_digits(zone, 1) > 0)
        zone = string_slice(zone, 1 + count_digits(zone, 1), NOT_FOUND);
    if (!string_is_fold(zone, "z")) {
        int offset = parse_minutes(string_slice(zone, 1, NOT_FOUND));
        if (offset < 0 || (zone.bytes[0] != '+' && zone.bytes[0] != '-'))
            return false;
        minutes += zone.bytes[0] == '+' ? DAY_MINUTES - offset : offset;
    }
    /* A leap second ends the day in UTC. */
    int second = two_digits(text, 6);
    return second < 60 || (second == 60 && minutes % DAY_MINUTES == DAY_MINUTES - 1);
}

static bool is_date_time(String text) {
    return text.length > DATE_LENGTH && is_date(string_slice(text, 0, DATE_LENGTH)) &&
           ascii_lower(text.bytes[DATE_LENGTH]) == 't' &&
           is_time(string_slice(text, DATE_LENGTH + 1, NOT_FOUND));
}

/* Numbers whose units are neighbours in `units`. */
static bool is_run_of_units(String text, const char *units) {
    const char *next = NULL;
    for (size_t at = 0; at < text.length; at++) {
        size_t digits = count_digits(text, at);
        at += digits;
        const char *unit =
            at < text.length && text.bytes[at] ? strchr(units, text.bytes[at]) : NULL;
        if (!digits || !unit || (next && unit != next))
            return false;
        next = unit + 1;
    }
    return text.length > 0;
}

static bool is_duration(String text) {
    if (!string_starts_with(text, STRING("P")))
        return false;
    String days;
    String time;
    if (!string_cut(string_slice(text, 1, NOT_FOUND), 'T', &days, &time))
        return is_run_of_units(days, "YMD") || is_run_of_units(days, "W");
    return (!days.length || is_run_of_units(days, "YMD")) && is_run_of_units(time, "HMS");
}

static bool is_address(String text, int family) {
    char copy[INET6_ADDRSTRLEN] = {0};
    struct in6_addr address;
    if (!text.length || text.length >= sizeof copy || memchr(text.bytes, '\0', text.length))
        return false;
    memcpy(copy, text.bytes, text.length);
    return inet_pton(family, copy, &address) == 1;
}

bool format_is_ipv4(String text) {
    return is_address(text, AF_INET);
}

bool format_is_ipv6(String text) {
    return is_address(text, AF_INET6);
}

static bool is_hostname(String text) {
    if (!text.length || text.length > HOSTNAME_LIMIT)
        return false;
    for (String label; string_next_piece(&text, '.', &label);) {
        if (!label.length || label.length > LABEL_LIMIT)
            return false;
        for (size_t i = 0; i < label.length; i++)
            if (!ascii_is_alphanumeric(label.bytes[i]) &&
                (label.bytes[i] != '-' || i == 0 || i + 1 == label.length))
                return false;
    }
    return true;
}

static bool is_mailbox_name(String text) {
    bool quoted = text.length >= 2 && text.bytes[0] == '"' && text.bytes[text.length - 1] == '"';
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        bool inner_dot = c == '.' && i > 0 && i + 1 < text.length && text.bytes[i - 1] != '.';
        if (c < ' ' || c > '~' ||
            !(quoted || ascii_is_alphanumeric(c) || inner_dot || strchr("!#$%&'*+-/=?^_`{|}~", c)))
            return false;
    }
    return text.length > 0;
}

static bool is_email(String text) {
    size_t at = string_find_last_byte(text, '@');
    if (at == NOT_FOUND || !is_mailbox_name(string_slice(text, 0, at)))
        return false;
    String domain = string_slice(text, at + 1, NOT_FOUND);
    if (!string_starts_with(domain, STRING("[")) || !string_ends_with(domain, STRING("]")))
        return is_hostname(domain);
    String literal = string_slice(domain, 1, domain.length - 1);
    return string_starts_with(literal, STRING("IPv6:"))
               ? format_is_ipv6(string_slice(literal, 5, NOT_FOUND))
               : format_is_ipv4(literal);
}

static bool is_uuid(String text) {
    return has_shape(text, "ffffffff-ffff-ffff-ffff-ffffffffffff");
}

/* Either alphabet, padded or not, in lines or not: servers send and accept them all. */
static bool is_base64(String text) {
    size_t symbols = 0;
    size_t padding = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (c == '=')
            padding++;
        else if (!padding && ascii_is_word(c, "+/-_"))
            symbols++;
        else if (c != '\n' && c != '\r')
            return false;
    }
    return symbols % 4 != 1 && (!padding || (padding <= 2 && (symbols + padding) % 4 == 0));
}

static bool is_json_pointer(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == '~' &&
            (i + 1 == text.length || (text.bytes[i + 1] != '0' && text.bytes[i + 1] != '1')))
            return false;
    return !text.length || text.bytes[0] == '/';
}

static bool is_relative_json_pointer(String text) {
    size_t digits = count_digits(text, 0);
    String rest = string_slice(text, digits, NOT_FOUND);
    return digits > 0 && (digits == 1 || text.bytes[0] != '0') &&
           (string_is(rest, "#") || is_json_pointer(rest));
}

static bool is_regex(String text) {
    Arena *scratch = arena_create();
    Error error = {.arena = scratch};
    bool compiles = regex_compile(scratch, text, REGEX_ECMA, NO_LOCATION, &error) != NULL;
    arena_destroy(scratch);
    return compiles;
}

static bool is_integer(String text) {
    size_t sign = string_starts_with(text, STRING("-"));
    return text.length > sign && count_digits(text, sign) == text.length - sign;
}

static const Format formats[] = {
    {"date-time", "an RFC 3339 date-time, such as 2030-01-31T09:30:00Z", is_date_time},
    {"date", "a date, such as 2030-01-31", is_date},
    {"time", "a time with an offset, such as 09:30:00Z", is_time, true},
    {"duration", "an ISO 8601 duration, such as PT15M", is_duration, true},
    {"email", "an e-mail address", is_email},
    {"hostname", "a host name", is_hostname},
    {"ipv4", "an IPv4 address", format_is_ipv4},
    {"ipv6", "an IPv6 address", format_is_ipv6},
    {"uri", "an absolute URI", syntax_is_uri},
    {"uri-reference", "a URI reference", syntax_is_uri_reference},
    {"iri", "an absolute IRI", syntax_is_iri},
    {"iri-reference", "an IRI reference", syntax_is_iri_reference},
    {"uri-template", "a URI template", syntax_is_uri_template},
    {"uuid", "a UUID", is_uuid},
    {"byte", "base64", is_base64},
    {"json-pointer", "a JSON pointer", is_json_pointer},
    {"relative-json-pointer", "a relative JSON pointer", is_relative_json_pointer},
    {"regex", "a regular expression", is_regex},
    {"int32", "a 32-bit integer", is_integer, false, "-2147483648", "2147483647"},
    {"uint32", "an unsigned 32-bit integer", is_integer, false, "0", "4294967295"},
    {"int64", "a 64-bit integer", is_integer, false, "-9223372036854775808", "9223372036854775807"},
    {"uint64", "an unsigned 64-bit integer", is_integer, false, "0", "18446744073709551615"},
};

const Format *format_find(String name) {
    for (size_t i = 0; name.length && i < COUNT_OF(formats); i++)
        if (string_is(name, formats[i].name))
            return &formats[i];
    return NULL;
}
