/* clock.h: instants, calendar dates and durations. */
#ifndef AAT_BASE_CLOCK_H
#define AAT_BASE_CLOCK_H

#include "base/string.h"

/* Nanoseconds. An Instant counts them from the Unix epoch. */
typedef int64_t Duration;
typedef int64_t Instant;

#define MICROSECOND ((Duration)1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

Instant clock_now(void);

/* Never goes back; only differences mean anything. */
Duration clock_monotonic(void);

typedef struct {
    int year, month, day;
} Date;

/* Exactly YYYY-MM-DD, and a day that exists. */
bool date_parse(String text, Date *date);
String date_format(Arena *arena, Date date);
Date date_local(Instant instant);

/* Days since 1970-01-01, and back. A day past its month's end runs into the next month. */
int64_t date_to_days(Date date);
Date date_from_days(int64_t days);

/* Parses RFC 3339, with a T or t between date and time. `nanoseconds` may be NULL. */
bool timestamp_parse(String text, int64_t *unix_seconds, int32_t *nanoseconds);

/* RFC 3339 in UTC, to the second. */
String timestamp_format(Arena *arena, int64_t unix_seconds);

/* RFC 3339 in UTC, to the millisecond. */
String instant_format(Arena *arena, Instant instant);

/* One or more <decimal><unit> with the units ns, us, ms, s, m and h, as in 1m30s; or 0. */
bool duration_parse(String text, Duration *duration);

/* "412ms" below one second, else "1.2s". */
const char *duration_format(Arena *arena, Duration duration);

#endif
