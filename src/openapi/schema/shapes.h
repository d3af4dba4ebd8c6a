/* shapes.h: what a keyword's value must look like. Real documents often quote a number or a flag,
 * or leave the brackets off a list of one. */
#ifndef AAT_OPENAPI_SCHEMA_SHAPES_H
#define AAT_OPENAPI_SCHEMA_SHAPES_H

#include "data/value.h"

typedef enum {
    KEYWORD_ANY, /* also for an annotation, whose loss changes no check */
    KEYWORD_FLAG,
    KEYWORD_TEXT,
    KEYWORD_NUMBER,
    KEYWORD_DIVISOR, /* a number above zero */
    KEYWORD_COUNT,
    KEYWORD_NUMBER_OR_FLAG,
    KEYWORD_LIST,
    KEYWORD_NAMES,
    KEYWORD_TYPES,
    KEYWORD_MAP,
    KEYWORD_SCHEMA,
    KEYWORD_SCHEMAS,
    KEYWORD_SCHEMA_OR_SCHEMAS,
} KeywordShape;

/* `value` if it has the shape; what it plainly means, as 1 for "1"; else NULL. */
const Value *keyword_in_shape(Arena *arena, const Value *value, KeywordShape shape);

/* Such as "a number". */
const char *keyword_shape_name(KeywordShape shape);

/* true or false, quoted or not; `fallback` for anything else. */
bool keyword_flag(const Value *value, bool fallback);

#endif
