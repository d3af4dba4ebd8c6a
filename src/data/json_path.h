/* json_path.h: paths into a Value, in GJSON's syntax.
 *
 *     a.b  a.0  a\.b  ke?  *.a          keys, indexes and key wildcards
 *     a.#  a.#.b                        length; `b` of each element
 *     a.#(k=="v").b  a.#(n>1)#|#        the first match; all matches, and a pipe to count them
 *     a.@reverse  {x:a.b,c}  [a,b]      modifiers and multipaths
 *
 * A compiled path is read-only, so threads may share it. */
#ifndef AAT_DATA_JSON_PATH_H
#define AAT_DATA_JSON_PATH_H

#include "data/value.h"

typedef struct JsonPath JsonPath;

typedef enum {
    JSON_PATH_AS_WRITTEN, /* for errorDetection and elementFields */
    JSON_PATH_REWRITTEN,  /* first `$` becomes the document, `$.` is dropped and [N] becomes .N */
} JsonPathSyntax;

/* Borrows `text`. Returns NULL and adds an error at `location` if it is empty or malformed: such a
 * path is never just "missing". A name after `@` that is no modifier, as in `@type`, is a key. */
const JsonPath *json_path_compile(Arena *arena, String text, JsonPathSyntax syntax,
                                  Location location, Error *error);

/* What the path selects, or NULL if that is missing. The result shares parts of `root`; `arena`
 * holds what has to be built, such as a length. */
const Value *json_path_get(Arena *arena, const JsonPath *path, const Value *root);

/* As written. */
String json_path_text(const JsonPath *path);

typedef enum {
    SEGMENT_KEY,     /* `key`: a member, or with `is_index` an element if it meets an array */
    SEGMENT_ELEMENT, /* `#.`, `#(...)` or `#(...)#`: what follows applies to an element */
    SEGMENT_LENGTH,  /* a final `#` */
} JsonPathSegmentKind;

typedef struct {
    JsonPathSegmentKind kind;
    String key; /* without escapes */
    bool is_index;
} JsonPathSegment;

/* The part of a path that can be checked against a schema: up to any wildcard, pipe, modifier or
 * multipath. */
typedef struct {
    LIST(JsonPathSegment) segments;
} JsonPathOutline;

JsonPathOutline json_path_outline(Arena *arena, const JsonPath *path);

/* `key` with a backslash before each character that would otherwise be syntax. */
String json_path_escape(Arena *arena, String key);

/* The key that one token of a JSON Pointer stands for: a~1b is a/b. */
String json_pointer_unescape(Arena *arena, String token);

/* The path of a member or an element of what `path` selects; "" stands for the whole. */
const char *json_path_extend(Arena *arena, const char *path, String key);

#endif
