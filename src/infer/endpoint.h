/* endpoint.h: what a spec alone tells of each operation: the values that its request can hold,
 * which of them name other resources, and what it does to them. Pure. */
#ifndef AAT_INFER_ENDPOINT_H
#define AAT_INFER_ENDPOINT_H

#include "openapi/openapi.h"

typedef enum {
    SLOT_VALUE,  /* one input: a scalar, or a container that is not taken apart */
    SLOT_OBJECT, /* a child for each property */
    SLOT_ARRAY,  /* one child, which stands for its only element */
    SLOT_CHOICE, /* a child for each alternative */
} SlotKind;

typedef struct Slot Slot;
typedef LIST(const Slot *) Slots;

/* A parameter, the body, or a part of either. */
struct Slot {
    SlotKind kind;
    const OpenApiParameter *parameter; /* NULL in the body */
    const Slot *parent;
    Slots children;
    size_t depth; /* how many properties lead to it; a parameter counts as one */

    String name; /* an element and an alternative have their parent's */
    const char *words;
    const Schema *schema;
    const Value *examples; /* its own and those of what holds it: an array */
    bool required;         /* if its parent is sent */

    /* The rest is for a SLOT_VALUE. */
    const char *input; /* unique in the endpoint */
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
    const OpenApiOperation *operation;
    const char *name;
    size_t index; /* in the catalog */

    /* The path with singular words and empty braces, such as /repo/{}/{}/issue. */
    const char *shape;
    const char *segment;     /* the words after its last parameter or slash; may be "" */
    const char *noun;        /* what it works on, by its path */
    const char *answer_noun; /* what it returns, by the name of the schema; may be "" */
    const Schema *answer;    /* of that thing, inside any list or envelope; may be NULL */

    NameList answer_fields; /* the words of each of its properties */

    const OpenApiMedia *media; /* NULL if it is sent without a body */
    Slots roots;               /* the parameters, then the body */
    Slots values;              /* every SLOT_VALUE */
    Slots keys;                /* the path parameters, from left to right */
    const Slot *subject;       /* the innermost key, else an ID in the query or body, else NULL */

    bool has_items; /* the spec has paths that go on from its own with a parameter */
    Effect effect;
    bool surely_creates;

    bool chosen;         /* for fuzzing */
    bool excluded;       /* never sent, and left out of the report */
    const char *skipped; /* why it is never sent; else NULL */
} Endpoint;

typedef LIST(const Endpoint *) Endpoints;

/* Each entry is an operation ID, a tag or a glob over "METHOD /path". */
typedef struct {
    NameList include, exclude;
    bool read_only;
} Selector;

typedef struct {
    const OpenApi *spec;
    Endpoints endpoints; /* in written order */
} Catalog;

/* NULL if an entry of the selector matches nothing, or nothing is chosen. */
const Catalog *catalog_create(Arena *arena, const OpenApi *spec, const Selector *selector,
                              Error *error);

/* The endpoint of that method and shape that may be sent, or NULL. */
const Endpoint *catalog_find(const Catalog *catalog, const char *method, const char *shape);

static inline bool endpoint_may_be_sent(const Endpoint *endpoint) {
    return !endpoint->excluded && !endpoint->skipped;
}

static inline bool endpoint_has_method(const Endpoint *endpoint, const char *method) {
    return text_equal(endpoint->operation->entry->method, method);
}

/* NULL if the path has no parameter. */
static inline const Slot *endpoint_last_key(const Endpoint *endpoint) {
    return endpoint->keys.count > 0 ? endpoint->keys.items[endpoint->keys.count - 1] : NULL;
}

static inline bool endpoint_ends_in_key(const Endpoint *endpoint) {
    return endpoint->keys.count > 0 &&
           text_equal(endpoint_last_key(endpoint)->item, endpoint->shape);
}

#endif
