/* notation.h: the encodings, such as XML, that write a body's whole tree as text and need its
 * schema to do so. Templates, checks and cases reach one through its row in codec/notation.c. Pure.
 */
#ifndef AAT_OPENAPI_NOTATION_H
#define AAT_OPENAPI_NOTATION_H

#include "model/patch.h"
#include "openapi/schema.h"

typedef struct {
    const char *name; /* for messages */
    const char *type; /* the Content-Type to send where the spec gives a range */
    bool (*has_type)(String content_type);

    /* NULL if the text is malformed. */
    const Value *(*read)(Arena *arena, const Schema *schema, String text);

    /* `name` is that of the field, for a notation that names its root. Templates are written with
     * it too, so it must leave a string such as {{title|xml}} as it is. */
    String (*write)(Arena *arena, const Schema *schema, String name, const Value *value);
    const char *prolog; /* of a body that a template writes; may be "" */
    const char *filter; /* of lang/filter.h, which escapes an input's value there */

    /* Adds the patches that turn the text of one value into that of another, and that touch nothing
     * else: what they leave may hold an ID that differs from setup to setup. */
    void (*compare)(Arena *arena, const Schema *schema, const Value *old, const Value *changed,
                    Patches *patches);
    PatchPlace place; /* of those patches */
} Notation;

/* NULL if the media type has none. */
const Notation *notation_of(String content_type);

#endif
