/* operation.h: what a spec alone tells of each operation: the values that its request can hold,
 * which of them name other resources, and what it does to them. Pure. */
#ifndef AAT_OPERATION_OPERATION_H
#define AAT_OPERATION_OPERATION_H

#include "openapi/openapi.h"

typedef enum {
    FIELD_VALUE,  /* one input: a scalar, or a container that is not taken apart */
    FIELD_OBJECT, /* a child for each property */
    FIELD_ARRAY,  /* one child, which stands for its only element */
    FIELD_CHOICE, /* a child for each alternative */
} FieldKind;

typedef struct RequestField RequestField;
typedef LIST(const RequestField *) RequestFields;

/* A parameter, the body, or a part of either. */
struct RequestField {
    FieldKind kind;
    const OpenApiParameter *parameter; /* NULL in the body */
    const RequestField *parent;
    RequestFields children;
    size_t depth; /* how many properties lead to it; a parameter counts as one */

    String name; /* an element and an alternative have their parent's */
    const char *words;
    const Schema *schema;
    const Value *examples; /* its own and those of what holds it: an array */
    bool required;         /* if its parent is sent */

    /* The rest is for a FIELD_VALUE. */
    const char *input; /* unique in the operation */
    const char *noun;  /* the kind of resource that it may name, as words; "" if none */
    bool is_id;        /* it names one for certain */
    bool is_subject;   /* it names the one that the operation is about */

    /* For a path parameter; else NULL. The first two are shapes. */
    const char *collection; /* the path before its run of parameters */
    const char *item;       /* and through that run */
    const char *key;        /* equal wherever a path has the same ID in the same place */
    const char *path_noun;  /* the collection's */
};

typedef enum {
    EFFECT_READ,
    EFFECT_CREATE, /* or computes something and keeps nothing */
    EFFECT_CHANGE,
    EFFECT_DELETE,
} Effect;

typedef struct {
    const OpenApiOperation *declared;
    const char *name;
    size_t index; /* in the catalog */

    /* The path with singular words and empty braces, such as /repo/{}/{}/issue. */
    const char *shape;
    const char *segment;     /* the words after its last parameter or slash; may be "" */
    const char *noun;        /* what it works on, by its path */
    const char *answer_noun; /* what it returns, by the name of the schema; may be "" */
    const Schema *answer;    /* of that thing, inside any list or envelope; may be NULL */

    NameList answer_fields; /* the words of each of its properties */

    const OpenApiMedia *media;   /* NULL if it is sent without a body */
    RequestFields roots;         /* the parameters, then the body */
    RequestFields values;        /* every FIELD_VALUE */
    RequestFields keys;          /* the path parameters, from left to right */
    const RequestField *subject; /* the innermost key, else an ID in the query or body, else NULL */

    bool has_items; /* the spec has paths that go on from its own with a parameter */
    Effect effect;
    bool surely_creates;

    bool chosen;         /* for fuzzing */
    bool excluded;       /* never sent, and left out of the report */
    const char *skipped; /* why it is never sent; else NULL */
} Operation;

typedef LIST(const Operation *) Operations;

/* Each entry is an operation ID, a tag or a glob over "METHOD /path". */
typedef struct {
    NameList include, exclude;
    bool read_only;
} Selector;

typedef struct {
    const OpenApi *spec;
    Operations operations; /* in written order */
} Catalog;

/* NULL if an entry of the selector matches nothing, or nothing is chosen. */
const Catalog *catalog_create(Arena *arena, const OpenApi *spec, const Selector *selector,
                              Error *error);

/* The operation of that method and shape that may be sent, or NULL. */
const Operation *catalog_find(const Catalog *catalog, const char *method, const char *shape);

static inline bool operation_may_be_sent(const Operation *operation) {
    return !operation->excluded && !operation->skipped;
}

static inline bool operation_has_method(const Operation *operation, const char *method) {
    return text_equal(operation->declared->entry->method, method);
}

/* NULL if the path has no parameter. */
static inline const RequestField *operation_last_key(const Operation *operation) {
    return operation->keys.count > 0 ? operation->keys.items[operation->keys.count - 1] : NULL;
}

static inline bool operation_ends_in_key(const Operation *operation) {
    return operation->keys.count > 0 &&
           text_equal(operation_last_key(operation)->item, operation->shape);
}

#endif
