/* formats.h: the values of `format` that are enforced. Any other is only a note. */
#ifndef AAT_OPENAPI_SCHEMA_FORMATS_H
#define AAT_OPENAPI_SCHEMA_FORMATS_H

#include "base/string.h"

typedef struct {
    const char *name;
    const char *wanted; /* completes "must be" */
    bool (*accepts_text)(String text);
    /* Swagger 2.0 and OpenAPI 3.0 do not define it, and documents use the name for other things. */
    bool since_draft_7;
    /* The range of an integer format, which also holds for one that travels as a string. */
    const char *lowest, *highest;
} Format;

/* NULL for a format that is not enforced. */
const Format *format_find(String name);

/* Text that is, in the usual syntax, one of these. */
bool format_is_ipv4(String text);
bool format_is_ipv6(String text);

#endif
