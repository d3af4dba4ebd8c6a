/* string.h: borrowed bytes with a length.
 *
 * A String has no terminator and may hold NUL or invalid UTF-8, because a fuzz value must reach
 * the wire exactly as generated. Names and messages are plain `const char *`; the `text_`
 * functions serve those. Case is folded for ASCII only. */
#ifndef AAT_BASE_STRING_H
#define AAT_BASE_STRING_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

/* `bytes` may be NULL when `length` is 0. */
typedef struct {
    const char *bytes;
    size_t length;
} String;

#define STRING(literal) ((String){"" literal, sizeof(literal) - 1})
/* A variable's own bytes, as a key or for a hash. They last as long as it does. */
#define BYTES_OF(variable) ((String){(const char *)&(variable), sizeof(variable)})
#define NOT_FOUND SIZE_MAX
#define PRINTF_LIKE(format, first) __attribute__((__format__(__printf__, format, first)))

/* Borrows `text`. NULL gives the empty string. */
static inline String string_of(const char *text) {
    return (String){text ? text : "", text ? strlen(text) : 0};
}

static inline bool string_equal(String a, String b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool string_is(String string, const char *text) {
    return string_equal(string, string_of(text));
}

static inline bool ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool ascii_is_alphanumeric(char c) {
    return ascii_is_letter(c) || ascii_is_digit(c);
}

/* Never for a NUL. */
static inline bool ascii_is_one_of(char c, const char *choices) {
    return c != '\0' && strchr(choices, c);
}

/* A letter, a digit, or one of `punctuation`. */
static inline bool ascii_is_word(char c, const char *punctuation) {
    return ascii_is_alphanumeric(c) || ascii_is_one_of(c, punctuation);
}

static inline bool ascii_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char ascii_upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

/* The value of a hexadecimal digit, or -1. */
int ascii_hex_value(char c);

/* NUL past the end. */
static inline char string_byte_at(String string, size_t at) {
    return at < string.length ? string.bytes[at] : '\0';
}

/* Whether it is not empty, and ascii_is_word holds for each byte. */
bool string_is_word(String string, const char *punctuation);

/* Whether it is one of `choices`, which ends with NULL. */
bool string_is_among(String string, const char *const *choices);

bool string_equal_fold(String a, String b);
bool string_is_fold(String string, const char *text);

/* Bytewise order: negative, zero or positive. */
int string_compare(String a, String b);

bool string_starts_with(String string, String prefix);
bool string_ends_with(String string, String suffix);
bool string_contains(String string, String part);
bool string_contains_fold(String string, String part);

/* The first offset at or after `from`, or NOT_FOUND. */
size_t string_find(String string, String part, size_t from);
size_t string_find_byte(String string, char byte, size_t from);
size_t string_find_last_byte(String string, char byte);

/* The first offset from `at` on that holds no digit. */
static inline size_t string_skip_digits(String string, size_t at) {
    while (at < string.length && ascii_is_digit(string.bytes[at]))
        at++;
    return at;
}

/* Bytes [start, end), both clamped to the string; so `end` may be NOT_FOUND. */
String string_slice(String string, size_t start, size_t end);
String string_trim(String string);

/* Splits at the first `separator`. Without one: false, and `before` is the whole string. */
bool string_cut(String string, char separator, String *before, String *after);

/* Takes the next piece off `*rest`, which must start with non-NULL bytes; false when none is left.
 * "a,,b" has three pieces, and "" has one. */
bool string_next_piece(String *rest, char separator, String *piece);

/* An optional sign and decimal digits, nothing else. False also when it does not fit. */
bool string_to_int64(String string, int64_t *number);
bool string_to_uint64(String string, uint64_t *number);

/* The same on every platform and in every release: seeds and shards rely on it. */
uint64_t string_hash(String string);

/* These allocate, and put a NUL after the result, so `.bytes` is also a C string. */
String string_copy(Arena *arena, String string);
String string_concat(Arena *arena, String a, String b);
String string_lower(Arena *arena, String string);
String string_upper(Arena *arena, String string);
String string_repeat(Arena *arena, String piece, size_t times);
String string_replace(Arena *arena, String string, String old, String replacement);
String string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* A C string copy, which a NUL in `string` cuts short. For names, not for data. */
const char *string_to_text(Arena *arena, String string);

/* In double quotes, with backslash escapes for quotes, controls, invisible characters and invalid
 * UTF-8 (\x00, \u202e). Safe to put in any message. */
const char *string_quote(Arena *arena, String string);

/* The same escapes without the quotes, leaving `"` and `\` alone. */
const char *string_printable(Arena *arena, String string);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* NULL gives NULL. */
const char *text_copy(Arena *arena, const char *text);
const char *text_quote(Arena *arena, const char *text);
const char *text_printable(Arena *arena, const char *text);

/* For the name of a file: each run of bytes for which ascii_is_word does not hold becomes one dash,
 * and no dash is left at either end. */
const char *text_slug(Arena *arena, const char *text, const char *punctuation);

const char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *text_format_list(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* "" for 1, otherwise "s". */
const char *text_plural(size_t count);

#endif
