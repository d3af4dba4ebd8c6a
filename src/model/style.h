/* style.h: the codec of parameters and form fields: how OpenAPI's styles write a value as text.
 * Templates and cases both write through it. Pure; any value can be written in any style. */
#ifndef AAT_MODEL_STYLE_H
#define AAT_MODEL_STYLE_H

#include "data/value.h"

typedef enum {
    PARAMETER_IN_PATH,
    PARAMETER_IN_QUERY,
    PARAMETER_IN_HEADER,
    PARAMETER_IN_COOKIE,
    PARAMETER_IN_FORM, /* a field of a form or multipart body */
} ParameterLocation;

typedef enum {
    PARAMETER_STYLE_SIMPLE,
    PARAMETER_STYLE_LABEL,
    PARAMETER_STYLE_MATRIX,
    PARAMETER_STYLE_FORM,
    PARAMETER_STYLE_SPACE_DELIMITED,
    PARAMETER_STYLE_PIPE_DELIMITED,
    PARAMETER_STYLE_TAB_DELIMITED,
    PARAMETER_STYLE_DEEP_OBJECT,
    PARAMETER_STYLE_JSON, /* declared with a JSON `content` */
} ParameterStyle;

/* All that decides how a value is written. */
typedef struct {
    String name;
    ParameterLocation location;
    ParameterStyle style;
    bool explode;
} Styling;

/* A name and a value, neither percent-encoded. */
typedef struct {
    String name, value;
} TextPair;

typedef LIST(TextPair) TextPairs;

/* For a query, cookie or form: [1, 2] gives id=1 and id=2, or id=1,2 and so on. */
TextPairs style_pairs(Arena *arena, Styling styling, const Value *value);

/* What goes on the wire: for a path the percent-encoded text that replaces {name}; for a header its
 * value; for a query or form the encoded pairs joined by `&`; for a cookie, joined by `; `. */
String style_write(Arena *arena, Styling styling, const Value *value);

/* The character between the pieces of a value that is one text. */
char style_delimiter(ParameterStyle style, bool explode);

/* Whether a value's slashes may be kept in a path: no segment of it is empty, `.` or `..`. */
bool segments_are_plain(String value);

/* "path", "query", "header", "cookie" or "form"; and the style as OpenAPI spells it. */
const char *parameter_location_name(ParameterLocation location);
const char *parameter_style_name(ParameterStyle style);

#endif
