/* encoding.h: percent-encoding and base64. */
#ifndef AAT_BASE_ENCODING_H
#define AAT_BASE_ENCODING_H

#include "base/buffer.h"

typedef enum {
    PERCENT_PATH,     /* keeps A-Za-z0-9 -_.~ and $&+:=@ */
    PERCENT_QUERY,    /* keeps A-Za-z0-9 -_.~ and writes a space as + */
    PERCENT_FORM_KEY, /* as a query, and keeps [ and ] */
    PERCENT_STRICT,   /* keeps A-Za-z0-9 -_.~ */
} PercentStyle;

void percent_encode(Buffer *out, String text, PercentStyle style);

/* A % that two hexadecimal digits do not follow stays as it is. May return `text` itself. */
String percent_decode(Arena *arena, String text, bool plus_is_space);

/* The standard alphabet, padded. */
String base64_encode(Arena *arena, String bytes);

/* Takes the standard alphabet, with or without padding. False for anything else. */
bool base64_decode(Arena *arena, String text, String *bytes);

#endif
