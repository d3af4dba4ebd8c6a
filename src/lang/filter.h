/* filter.h: what {{input|filter}} does to a value. Private to src/lang. */
#ifndef AAT_LANG_FILTER_H
#define AAT_LANG_FILTER_H

#include "model/sample_file.h"
#include "model/style.h"

typedef enum {
    FILTER_NONE,
    FILTER_STYLE,    /* a parameter style */
    FILTER_SEGMENTS, /* a path whose slashes stay */
    FILTER_XML,      /* escaped for XML */
    FILTER_FILE,     /* a file that carries the text */
    FILTER_STEM,     /* a name for that file */
} FilterKind;

typedef struct {
    FilterKind kind;
    ParameterStyle style;
    bool explode;
    const FileType *file;
} Filter;

/* Takes a known filter off the end of a placeholder's text. Anything else is part of the name. */
Filter filter_take(String *placeholder);

/* Appends the value to the request text in `out`, escaped for `place`, which is PARAMETER_IN_HEADER
 * for all plain text. A style may write anew the `name=` that `out` ends in. */
void filter_write(Buffer *out, const Filter *filter, ParameterLocation place, const Value *value);

#endif
