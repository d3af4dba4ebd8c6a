/* utf8.h: reading text that should be UTF-8 but may not be. */
#ifndef AAT_BASE_UTF8_H
#define AAT_BASE_UTF8_H

#include "base/string.h"

#define UTF8_INVALID UINT32_MAX

/* Reads the code point at `*offset`, which must be inside `text`, and moves past it. A byte that
 * starts no valid sequence gives UTF8_INVALID and is skipped alone. */
uint32_t utf8_next(String text, size_t *offset);

bool utf8_is_valid(String text);

/* In code points; an invalid byte counts as one. */
size_t utf8_length(String text);

/* The first `count` characters, as utf8_length counts them. */
String utf8_prefix(String text, size_t count);

/* The longest prefix of at most `max_bytes` that cuts no character in two. */
String utf8_truncate(String text, size_t max_bytes);

/* `text` itself if it is valid, else a copy with U+FFFD for each invalid byte. */
String utf8_repair(Arena *arena, String text);

#endif
