#include "data/number.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

enum { DIGIT_LIMIT = 4096 };
#define EXPONENT_LIMIT ((int64_t)1000000000000)

/* A view of a number's text, as 0.DIGITS times ten to the `magnitude`. */
typedef struct {
    bool negative;
    String whole, fraction;
    size_t first, count; /* the significant digits among whole and fraction; none for zero */
    int64_t magnitude;
    int64_t places; /* decimal places, as written */
} Decimal;

/* A whole number's digits from 0 to 9, the lowest first. */
typedef struct {
    unsigned char *digits;
    size_t count;
} Digits;

static bool has_at(String text, size_t at, char a, char b) {
    return at < text.length && (text.bytes[at] == a || text.bytes[at] == b);
}

size_t number_scan(String text) {
    size_t start = has_at(text, 0, '-', '-');
    size_t end = has_at(text, start, '0', '0') ? start + 1 : string_skip_digits(text, start);
    if (end == start)
        return 0;
    if (has_at(text, end, '.', '.') && string_skip_digits(text, end + 1) > end + 1)
        end = string_skip_digits(text, end + 1);
    if (has_at(text, end, 'e', 'E')) {
        size_t digits = end + 1 + has_at(text, end + 1, '+', '-');
        if (string_skip_digits(text, digits) > digits)
            end = string_skip_digits(text, digits);
    }
    return end;
}

bool number_is_valid(String text) {
    return text.length > 0 && number_scan(text) == text.length;
}

bool number_is_decimal(String text) {
    size_t start = has_at(text, 0, '+', '-'), end = string_skip_digits(text, start);
    if (end > start && has_at(text, end, '.', '.') && end + 1 < text.length)
        end = string_skip_digits(text, end + 1);
    return end > start && end == text.length;
}

bool number_is_integer_literal(String number) {
    return string_skip_digits(number, has_at(number, 0, '+', '-')) == number.length;
}

static int written_digit(const Decimal *decimal, size_t index) {
    size_t whole = decimal->whole.length;
    return (index < whole ? decimal->whole.bytes[index] : decimal->fraction.bytes[index - whole]) -
           '0';
}

/* Significant digit `index`; 0 outside them. */
static int digit_at(const Decimal *decimal, int64_t index) {
    bool inside = index >= 0 && (size_t)index < decimal->count;
    return inside ? written_digit(decimal, decimal->first + (size_t)index) : 0;
}

static Decimal decimal_of(String text) {
    Decimal decimal = {.negative = has_at(text, 0, '-', '-')};
    size_t start = has_at(text, 0, '+', '-'), at = string_skip_digits(text, start);
    decimal.whole = string_slice(text, start, at);
    if (has_at(text, at, '.', '.')) {
        decimal.fraction = string_slice(text, at + 1, string_skip_digits(text, at + 1));
        at += 1 + decimal.fraction.length;
    }
    int64_t exponent = 0;
    if (has_at(text, at, 'e', 'E') &&
        (!string_to_int64(string_slice(text, at + 1, NOT_FOUND), &exponent) ||
         exponent > EXPONENT_LIMIT || exponent < -EXPONENT_LIMIT))
        exponent = has_at(text, at + 1, '-', '-') ? -EXPONENT_LIMIT : EXPONENT_LIMIT;

    size_t end = decimal.whole.length + decimal.fraction.length;
    while (decimal.first < end && written_digit(&decimal, decimal.first) == 0)
        decimal.first++;
    while (end > decimal.first && written_digit(&decimal, end - 1) == 0)
        end--;
    decimal.count = end - decimal.first;
    decimal.places = (int64_t)decimal.fraction.length - exponent;
    if (decimal.places < 0)
        decimal.places = 0;
    if (decimal.count == 0)
        decimal.negative = false;
    else
        decimal.magnitude = (int64_t)decimal.whole.length - (int64_t)decimal.first + exponent;
    return decimal;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t needed_places(const Decimal *decimal) {
    return larger((int64_t)decimal->count - decimal->magnitude, 0);
}

static bool is_too_long(const Decimal *decimal) {
    return larger(decimal->magnitude, 0) + decimal->places > DIGIT_LIMIT;
}

static int compare_sizes(const Decimal *a, const Decimal *b) {
    if (a->count == 0 || b->count == 0)
        return (a->count > 0) - (b->count > 0);
    if (a->magnitude != b->magnitude)
        return a->magnitude > b->magnitude ? 1 : -1;
    for (int64_t i = 0; (size_t)i < a->count || (size_t)i < b->count; i++)
        if (digit_at(a, i) != digit_at(b, i))
            return digit_at(a, i) > digit_at(b, i) ? 1 : -1;
    return 0;
}

int number_compare(String a, String b) {
    Decimal left = decimal_of(a), right = decimal_of(b);
    if (left.negative != right.negative)
        return left.negative ? -1 : 1;
    return compare_sizes(&left, &right) * (left.negative ? -1 : 1);
}

bool number_is_whole(String number) {
    Decimal decimal = decimal_of(number);
    return needed_places(&decimal) == 0;
}

bool number_to_int64(String number, int64_t *result) {
    if (string_to_int64(number, result))
        return true;
    Decimal decimal = decimal_of(number);
    if (needed_places(&decimal) > 0 || decimal.magnitude > 19)
        return false;
    char text[24] = {decimal.negative ? '-' : '+', '0'};
    for (int64_t i = 0; i < decimal.magnitude; i++)
        text[i + 2] = (char)('0' + digit_at(&decimal, i));
    return string_to_int64(string_of(text), result);
}

double number_to_double(String number) {
    /* No double needs more digits than this to be rounded correctly. */
    enum { DECISIVE_DIGITS = 780 };
    Decimal decimal = decimal_of(number);
    char text[DECISIVE_DIGITS + 32];
    size_t length = 0;
    text[length++] = decimal.negative ? '-' : '+';
    text[length++] = '0';
    text[length++] = '.';
    for (int64_t i = 0; (size_t)i < decimal.count && i < DECISIVE_DIGITS; i++)
        text[length++] = (char)('0' + digit_at(&decimal, i));
    snprintf(text + length, sizeof text - length, "e%lld", (long long)decimal.magnitude);
    return strtod(text, NULL);
}

/* The digits of `decimal` times ten to the `places`, less any fraction. */
static Digits scale(Arena *arena, const Decimal *decimal, int64_t places) {
    size_t count = (size_t)larger(decimal->magnitude + places, 0);
    Digits result = {arena_alloc(arena, count + 1), count};
    for (size_t i = 0; i < count; i++)
        result.digits[i] = (unsigned char)digit_at(decimal, (int64_t)(count - 1 - i));
    return result;
}

static int digit_of(Digits number, size_t index) {
    return index < number.count ? number.digits[index] : 0;
}

static Digits trimmed(Digits number) {
    while (number.count > 0 && number.digits[number.count - 1] == 0)
        number.count--;
    return number;
}

static String format(Arena *arena, bool negative, Digits number, int64_t places) {
    number = trimmed(number);
    Buffer out = {.arena = arena};
    if (negative && number.count > 0)
        buffer_add_byte(&out, '-');
    for (int64_t i = larger((int64_t)number.count, places + 1); i > 0; i--) {
        if (i == places)
            buffer_add_byte(&out, '.');
        buffer_add_byte(&out, (char)('0' + digit_of(number, (size_t)i - 1)));
    }
    return buffer_string(&out);
}

static String rewrite(Arena *arena, String number, bool keep_fraction) {
    Decimal decimal = decimal_of(number);
    decimal.places = keep_fraction ? needed_places(&decimal) : 0;
    if (is_too_long(&decimal))
        return number;
    return format(arena, decimal.negative, scale(arena, &decimal, decimal.places), decimal.places);
}

String number_normalize(Arena *arena, String number) {
    return rewrite(arena, number, true);
}

String number_truncate(Arena *arena, String number) {
    return rewrite(arena, number, false);
}

String number_from_double(Arena *arena, double number) {
    char text[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(text, sizeof text, "%.*g", precision, number);
        if (strtod(text, NULL) == number)
            break;
    }
    return number_normalize(arena, string_copy(arena, string_of(text)));
}

static String number_negate(Arena *arena, String number) {
    Decimal decimal = decimal_of(number);
    String size = string_slice(number, has_at(number, 0, '+', '-'), NOT_FOUND);
    return decimal.negative || decimal.count == 0 ? size : string_concat(arena, STRING("-"), size);
}

/* Adds `sign` times `b` to `a` in place. `a` must have room for the result, which is not below 0.
 */
static void accumulate(Digits a, Digits b, int sign) {
    int carry = 0;
    for (size_t i = 0; i < a.count; i++) {
        int sum = a.digits[i] + sign * digit_of(b, i) + carry;
        carry = sum < 0 ? -1 : sum / 10;
        a.digits[i] = (unsigned char)(sum - carry * 10);
    }
}

String number_add(Arena *arena, String a, String b) {
    Decimal left = decimal_of(a), right = decimal_of(b);
    if (compare_sizes(&left, &right) < 0)
        return number_add(arena, b, a);
    if (is_too_long(&left) || is_too_long(&right))
        return a;
    int64_t places = larger(left.places, right.places);
    Digits sum = scale(arena, &left, places);
    sum.count++;
    accumulate(sum, scale(arena, &right, places), left.negative == right.negative ? 1 : -1);
    return format(arena, left.negative, sum, places);
}

String number_subtract(Arena *arena, String a, String b) {
    return number_add(arena, a, number_negate(arena, b));
}

String number_multiply(Arena *arena, String a, String b) {
    Decimal left = decimal_of(a), right = decimal_of(b);
    if (is_too_long(&left) || is_too_long(&right))
        return a;
    Digits x = scale(arena, &left, left.places), y = scale(arena, &right, right.places);
    Digits product = {arena_alloc(arena, x.count + y.count + 1), x.count + y.count};
    for (size_t i = 0; i < x.count; i++) {
        int carry = 0;
        for (size_t j = 0; j <= y.count; j++) {
            int sum = product.digits[i + j] + x.digits[i] * digit_of(y, j) + carry;
            product.digits[i + j] = (unsigned char)(sum % 10);
            carry = sum / 10;
        }
    }
    return format(arena, left.negative != right.negative, product, left.places + right.places);
}

static bool is_below(Digits a, Digits b) {
    for (size_t i = a.count > b.count ? a.count : b.count; i > 0; i--)
        if (digit_of(a, i - 1) != digit_of(b, i - 1))
            return digit_of(a, i - 1) < digit_of(b, i - 1);
    return false;
}

/* Long division of the two sizes. Returns whether it leaves nothing over. */
static bool divide(Arena *arena, const Decimal *a, const Decimal *b, Digits *quotient) {
    int64_t places = larger(needed_places(a), needed_places(b));
    Digits divisor = scale(arena, b, places);
    Digits rest = {arena_alloc(arena, divisor.count + 1), divisor.count + 1};
    *quotient = scale(arena, a, places);
    for (size_t i = quotient->count; i-- > 0;) {
        memmove(rest.digits + 1, rest.digits, rest.count - 1);
        rest.digits[0] = quotient->digits[i];
        for (quotient->digits[i] = 0; !is_below(rest, divisor); quotient->digits[i]++)
            accumulate(rest, divisor, -1);
    }
    return trimmed(rest).count == 0;
}

String number_divide_floor(Arena *arena, String a, String b) {
    Decimal left = decimal_of(a), right = decimal_of(b);
    if (is_too_long(&left) || is_too_long(&right) || right.count == 0)
        return a;
    Digits quotient;
    bool exact = divide(arena, &left, &right, &quotient);
    bool negative = left.negative != right.negative;
    String result = format(arena, negative, quotient, 0);
    return negative && !exact ? number_subtract(arena, result, STRING("1")) : result;
}

bool number_is_multiple(Arena *arena, String number, String divisor) {
    Decimal left = decimal_of(number), right = decimal_of(divisor);
    if (right.count == 0 || left.count == 0)
        return right.count > 0;
    /* Only the distance between the two last digits matters, and zeros past four for each digit of
     * the divisor cannot supply a factor that it still lacks. So any exponent is cheap. */
    int64_t zeros =
        (left.magnitude - (int64_t)left.count) - (right.magnitude - (int64_t)right.count);
    if (zeros < 0 || right.count > DIGIT_LIMIT)
        return number_compare(number, divisor) == 0;
    int64_t enough = 4 * (int64_t)right.count;
    left.magnitude = (int64_t)left.count + (zeros < enough ? zeros : enough);
    right.magnitude = (int64_t)right.count;
    Digits quotient;
    return divide(arena, &left, &right, &quotient);
}
