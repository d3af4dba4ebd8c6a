/* layout.h: where a template puts things, worked out without any inputs. Validation checks it
 * against the graph and the spec, and the fuzzer makes cases from it.
 *
 * The template is read as if every conditional held and every iteration ran once. */
#ifndef AAT_LANG_LAYOUT_H
#define AAT_LANG_LAYOUT_H

#include "lang/template.h"

typedef enum {
    PLACE_PATH,
    PLACE_QUERY,
    PLACE_HEADER, /* or gRPC metadata */
    PLACE_FORM,   /* `form`, `multipart`, or a form-encoded `body` */
    PLACE_BODY,   /* a JSON body or gRPC message */
    PLACE_TEXT,   /* any other body, which has no fields */
} Place;

/* One step down a JSON body. */
typedef struct {
    String key;      /* a member's key; for an element, its index as text, or "#" if unknown */
    bool is_element; /* of an array */
} LayoutStep;

/* A path segment, query parameter, header, form field, or any value in a JSON body but its root. */
typedef struct {
    Place place;

    /* A parameter's or form field's decoded name; a header's name; in a body, the keys and indexes
     * joined by dots, with `\.` and `\\` inside a key; a path segment's index from 0, as text. */
    String name;
    LIST(LayoutStep) steps; /* in a body */
    size_t segment;         /* in the path; segment 0 follows the leading slash */

    /* False if `name` cannot be known: the field is in or after a block in an array or in the path,
     * or an input picks its key or a key above it. */
    bool addressable;
    bool in_block;   /* it is written inside a {{?}} or {{#}} block */
    bool is_element; /* it is itself an element of an array */

    const char *input;    /* the input whose placeholder is the whole value, else NULL */
    bool has_placeholder; /* a scalar that is not all literal text */

    /* In a body: what is written, with VALUE_STRING for a quoted placeholder. A bare placeholder
     * has `bare` set and VALUE_NULL. Outside a body, VALUE_STRING. */
    ValueKind kind;
    bool bare;
} LayoutField;

/* One use of an input: {{x}}, or {{#x}}. Conditionals are not slots. */
typedef struct {
    const char *input;
    Place place;
    const LayoutField *field; /* the one that it is in (for {{#x}}, the array or parameter); NULL in
                                 a key, at the root of a body, or if the body cannot be read */
    bool whole;               /* it is the whole value of `field` */
    bool bare;                /* in JSON, outside quotes */
    bool iterated;            /* {{#x}} */
    bool omitted_if_empty;    /* the whole value of a header, or of a `form` or `multipart` field */
    bool in_conditional;      /* inside any {{?}} */
    bool in_own_conditional;  /* inside a {{?}} that names this input */

    Location location;
} LayoutSlot;

typedef enum { BODY_NONE, BODY_JSON, BODY_FORM, BODY_MULTIPART, BODY_TEXT } BodyKind;

typedef struct {
    BodyKind body;
    bool path_ends_in_slash; /* which makes one more segment, empty and without a field */
    bool body_is_object;     /* JSON that opens with `{` and could be read to its end */

    /* Both in written order, a container before its members: path, query, headers, body. */
    LIST(LayoutField) fields;
    LIST(LayoutSlot) slots;

    NameList conditions; /* the inputs that conditionals name */
} Layout;

/* `outer` matters only for its Content-Type; pass (OuterHeaders){0} where there is no route.
 * `template` must have compiled. */
const Layout *template_layout(Arena *arena, const Template *template, OuterHeaders outer);

/* All the slots of one input, summed up. */
typedef struct {
    bool used; /* it has a slot */
    bool in_path, in_header, in_form, in_body, in_text;
    bool bare;           /* some slot is in JSON, outside quotes */
    bool empty_is_unset; /* "" leaves it out: some slot is in its own conditional, or omitted */

} InputUse;

InputUse layout_input_use(const Layout *layout, const char *input);

#endif
