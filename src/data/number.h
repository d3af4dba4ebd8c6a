/* number.h: exact arithmetic on decimal numbers held as text, so that 19.90 and
 * 99999999999999999999 mean what they say.
 *
 * Arguments are JSON numbers, and may also have a leading + or leading zeros. */
#ifndef AAT_DATA_NUMBER_H
#define AAT_DATA_NUMBER_H

#include "base/string.h"

/* The length of the JSON number that `text` starts with, or 0. */
size_t number_scan(String text);

/* Whether all of `text` is a JSON number. */
bool number_is_valid(String text);

/* Whether all of `text` is [+-]digits[.digits]. */
bool number_is_decimal(String text);

/* Negative, zero or positive. */
int number_compare(String a, String b);

/* By value: 4.0 and 1e3 are whole. */
bool number_is_whole(String number);

/* By spelling: no point and no exponent. */
bool number_is_integer_literal(String number);

/* False unless the number is whole and fits. */
bool number_to_int64(String number, int64_t *result);
double number_to_double(String number);

/* The shortest plain decimal that reads back as `number`, which must be finite. */
String number_from_double(Arena *arena, double number);

/* The shortest plain decimal of the same value: 1.50 gives 1.5, and 1e3 gives 1000. A number that
 * would need more than 4,096 digits is returned as it is, here and below. */
String number_normalize(Arena *arena, String number);

/* Toward zero. */
String number_truncate(Arena *arena, String number);

/* With the larger of the two counts of decimal places: 7.50 + 1 is 8.50. */
String number_add(Arena *arena, String a, String b);
String number_subtract(Arena *arena, String a, String b);
String number_multiply(Arena *arena, String a, String b);

/* The largest whole number not above a / b. `b` must not be zero. */
String number_divide_floor(Arena *arena, String a, String b);

/* False if `divisor` is zero. */
bool number_is_multiple(Arena *arena, String number, String divisor);

#endif
