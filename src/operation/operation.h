/* operation.h: what its source tells of one call: the tree of fields that its request can hold,
 * which of them name resources, and what it does to those. It is worked out once, by catalog.h for
 * a spec and by from_template.h for a project's node, and is read-only from then on. */
#ifndef AAT_OPERATION_OPERATION_H
#define AAT_OPERATION_OPERATION_H

#include "openapi/codec.h"

typedef enum {
    FIELD_VALUE,  /* one input: a scalar, or a container that is not taken apart */
    FIELD_OBJECT, /* a child for each property */
    FIELD_ARRAY,  /* one child, which stands for its only element */
    FIELD_CHOICE, /* a child for each alternative */
} FieldKind;

typedef struct Catalog Catalog;
typedef struct Operation Operation;
typedef struct RequestField RequestField;
typedef LIST(const RequestField *) RequestFields;

/* A parameter, the body, or a part of either. */
struct RequestField {
    FieldKind kind;
    const Operation *operation;
    const OpenApiParameter *parameter; /* NULL in the body */
    const RequestField *parent;
    RequestFields children;
    size_t depth; /* how many properties lead to it; a parameter counts as one */

    String name; /* an element and an alternative have their parent's */
    const char *words;
    const Schema *schema;
    const Value *examples; /* its own and those of what holds it: an array */
    bool required;         /* if its parent is sent */

    /* The spec does not promise that `schema` holds here: it is one of several that the body's
     * alternatives give the field, or that of the resource which a patch changes. */
    bool is_loose;

    /* The rest is for a FIELD_VALUE. */
    const char *input; /* unique in the operation; NULL for one that parts.h grew */
    const char *noun;  /* the kind of resource that it may name, as words; "" if none */
    bool is_id;        /* it names one for certain */
    bool is_subject;   /* it names the one that the operation is about */
    bool is_reference; /* it is one of those two, or may well name one or several */
    bool names_kind;   /* `noun` is a kind of resource that the API has */
    bool widens;       /* a switch whose name says that it takes a write beyond its subject */
    bool may_widen;    /* any other switch or mode of a write that no subject limits */

    Upload upload; /* if it takes a file: its value is then the text that the file carries */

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

static inline bool field_is_element(const RequestField *field) {
    return field->parent && field->parent->kind == FIELD_ARRAY;
}

/* What its schema holds under a key that starts with x-, or NULL. */
static inline const Value *field_extension(const RequestField *field, const char *key) {
    return field->schema ? value_get(schema_source(field->schema), key) : NULL;
}

/* The protobuf oneof that it belongs to, of which a message holds one field; or empty. */
static inline String field_oneof(const RequestField *field) {
    return value_as_string(field_extension(field, "x-proto-oneof"));
}

/* Whether it is `outer`, or a part of that. */
bool field_is_within(const RequestField *field, const RequestField *outer);

/* The property that holds the field's own; NULL at the top. */
const RequestField *field_holder(const RequestField *field);

/* Whether it describes the thing itself: it is at the top of the body, or only envelopes hold it,
 * as in data.attributes.name. */
bool field_is_own(const RequestField *field);

/* Whether an older thing's ID or name in it would more likely refer to that than be a copy of it. A
 * list is suspect whatever its name; a single text only if it is no key of the thing itself. */
bool field_may_refer(const RequestField *field);

/* How likely a write is to end the run. Of those that are, the lower ones are sent first. */
typedef enum {
    PERIL_NONE,
    PERIL_DATA,    /* it deletes what it likes */
    PERIL_SESSION, /* it changes or ends the credential */
    PERIL_SERVER,  /* it stops the server */
} Peril;

/* A patch's spec says how patches are written, so its body has the fields of what it changes. */
typedef enum {
    PATCHING_NONE,
    PATCHING_MERGE, /* they are sent as they are (RFC 7396) */
    PATCHING_STEPS, /* each is the value of a step (RFC 6902) */
} Patching;

struct Operation {
    const OpenApiOperation *declared;
    const char *name;
    const Catalog *catalog; /* NULL for one that stands alone */
    size_t index;           /* in the catalog */

    /* Its path, with the form of a key that holds slashes written out: /v1/racks/{name}. */
    const char *route;

    /* The route with singular words and empty braces, such as /repo/{}/{}/issue. */
    const char *shape;
    const char *segment;     /* the words after its last parameter or slash; may be "" */
    const char *noun;        /* what it works on, by its path */
    const char *answer_noun; /* what it returns, by the name of the schema; may be "" */
    const Schema *answer;    /* of that thing, inside any list or envelope; may be NULL */

    NameList answer_fields; /* the words of each of its properties */

    const OpenApiMedia *media; /* NULL if it takes no body. If its spec is silent, JSON */
    Patching patching;
    bool has_own_accept;         /* the user gives the Accept header */
    RequestFields roots;         /* the parameters, then the body */
    RequestFields values;        /* every FIELD_VALUE */
    RequestFields keys;          /* the path parameters, from left to right */
    const RequestField *subject; /* the innermost key, else an ID in the query or body, else NULL */

    /* Its neighbours by path, whether or not they may be sent. Each may be NULL. */
    const Operation *at_path; /* the GET of its own path */
    const Operation *reader;  /* the GET of one thing that it makes or works on */
    const Operation *remover; /* the DELETE of one thing that it makes */
    const Operation *lister;  /* a GET that would list what it makes */
    bool has_items; /* paths go on from its own with a parameter, or its DELETE takes one */
    bool has_kin;   /* another path reads or deletes the same kind */
    bool is_nested; /* its path, less the last segment, is a path of the API too */
    bool is_item;   /* its last key picks from a collection that can be posted to */

    Effect effect;
    bool surely_creates;
    bool creates_if_listed; /* a create only if `at_path` turns out to answer with a list */
    Peril peril;

    bool is_users; /* a project's node: the values that the user's plan gives it may be sent */

    bool chosen;         /* for fuzzing */
    bool is_named;       /* --include has its ID */
    bool excluded;       /* never sent, and left out of the report */
    const char *skipped; /* why it is never sent; else NULL */
};

typedef LIST(const Operation *) Operations;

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

/* NULL if it is sent without one. */
static inline const RequestField *operation_body(const Operation *operation) {
    return operation->media ? operation->roots.items[operation->roots.count - 1] : NULL;
}

static inline bool operation_describes_body(const Operation *operation) {
    return operation->media && operation_body(operation)->required;
}

/* Whether some segment of its path is one of those words. */
bool operation_has_segment(const Operation *operation, const char *vocabulary);

/* Whether it removes its subject. DELETE /posts/{id}/pin leaves the post. */
bool operation_removes_subject(const Operation *operation);

/* The field that holds a password, other than a new or a repeated one; or NULL. */
const RequestField *operation_password(const Operation *operation);

/* Whether that is a user's own. A `dbPassword` is not. */
bool operation_takes_password(const Operation *operation);

/* Whether it trades a name and a password for a session. */
bool operation_logs_in(const Operation *operation);

/* Whether it is how a stranger gets in: it logs in, signs up, or recovers a password. */
bool operation_is_entrance(const Operation *operation);

/* Whether a call to it could make something. */
bool operation_may_make(const Operation *operation);

#endif
