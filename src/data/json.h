/* json.h: JSON in and out. Numbers keep their text, and strings keep every byte. */
#ifndef AAT_DATA_JSON_H
#define AAT_DATA_JSON_H

#include "data/value.h"

/* The result borrows from `text`. Returns NULL if `text` is not one JSON value or is nested past
 * NESTING_LIMIT, and says why in `error` unless that is NULL. Repeated keys are all kept. Bytes
 * that are not UTF-8 are kept as they are; an escaped lone surrogate becomes U+FFFD. */
const Value *json_parse(Arena *arena, String text, Error *error);

/* The same for a file, whose values and errors get locations. */
const Value *json_parse_source(Arena *arena, const Source *source, Error *error);

typedef enum {
    JSON_COMPACT = 0,
    JSON_INDENTED = 1,   /* by two spaces, with no final newline */
    JSON_SORTED = 2,     /* keys in bytewise order */
    JSON_VALID_UTF8 = 4, /* U+FFFD for each byte that is not UTF-8; otherwise it passes as it is */
} JsonStyle;

/* `style` is a set of JsonStyle flags. An absent value is written as null. Only quotes,
 * backslashes and control characters are escaped. */
void json_write(Buffer *out, const Value *value, unsigned style);

/* For a value inside a larger indented document: its inner lines start `depth` levels in. */
void json_write_at_depth(Buffer *out, const Value *value, unsigned style, int depth);

/* Compact. A NUL follows the result. */
String json_encode(Arena *arena, const Value *value);

/* A string with its quotes, and the same without them. */
void json_write_string(Buffer *out, String text, unsigned style);
void json_write_escaped(Buffer *out, String text, unsigned style);

#endif
