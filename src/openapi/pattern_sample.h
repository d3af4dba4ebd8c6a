/* pattern_sample.h: makes a string from a regular expression. */
#ifndef AAT_OPENAPI_PATTERN_SAMPLE_H
#define AAT_OPENAPI_PATTERN_SAMPLE_H

#include "base/random.h"
#include "openapi/schema.h"

/* Finds a text that `pattern` matches, with a number of code points in `length` and near
 * `preferred_length`. Letters and digits are favoured. False if a bounded search finds none. */
bool pattern_sample(Arena *arena, const SchemaPattern *pattern, SchemaRange length,
                    size_t preferred_length, Random *random, String *text);

#endif
