/* schema.h: compiled JSON Schemas, and a flattened view of each.
 *
 * A Schema is read-only and shared: every `$ref` to one place gives the same pointer, so schemas
 * form a graph that may have cycles and far more paths than nodes. Bound any walk over it. All of
 * it lives as long as its document, and any thread may call these functions. */
#ifndef AAT_OPENAPI_SCHEMA_H
#define AAT_OPENAPI_SCHEMA_H

#include "base/map.h"
#include "base/regex.h"
#include "data/value.h"

typedef struct Schema Schema;
typedef LIST(const Schema *) Schemas;

/* A set of these is an `unsigned`. `type: number` is SCHEMA_NUMBER | SCHEMA_INTEGER. */
typedef enum {
    SCHEMA_NULL = 1,
    SCHEMA_BOOLEAN = 2,
    SCHEMA_INTEGER = 4,
    SCHEMA_NUMBER = 8,
    SCHEMA_STRING = 16,
    SCHEMA_ARRAY = 32,
    SCHEMA_OBJECT = 64,
    SCHEMA_ANY_TYPE = 127,
} SchemaType;

/* A readOnly property is not required in a request, nor a writeOnly one in a response. */
typedef enum { SCHEMA_EITHER_WAY, SCHEMA_IN_REQUEST, SCHEMA_IN_RESPONSE } SchemaDirection;

/* The `max` of a SchemaRange that has none. */
#define SCHEMA_UNBOUNDED SIZE_MAX

typedef struct {
    size_t min, max;
} SchemaRange;

typedef struct {
    const Value *number; /* exact; NULL for no bound */
    bool exclusive;
} SchemaBound;

typedef struct {
    String text;
    const Regex *regex; /* NULL if it does not compile; it is then not enforced */
} SchemaPattern;

typedef struct {
    String name;
    const Schema *schema; /* never NULL, also for a name that is only listed as required */
    bool required;        /* as written; see schema_property_is_required */
} SchemaProperty;

/* What one value of a discriminator property stands for. */
typedef struct {
    String value;
    const Schema *schema;
} SchemaMapping;

typedef struct {
    String property;
    LIST(SchemaMapping) mappings; /* the declared ones, then those that names imply */
} SchemaDiscriminator;

/* A schema with `$ref` followed and `allOf` merged. `anyOf: [X, null]` reads as a nullable X.
 * It leaves out what cannot be merged (`not`, `if`, dependencies), so a value built from a view
 * still needs schema_accepts. */
typedef struct {
    const char *name; /* of the component, or NULL */
    NameList bases;   /* the other named schemas merged into it */

    /* The types that can be valid. None: nothing is. */
    unsigned types;
    /* The one to build or show: declared, else implied by the other keywords or by the branches.
     * SCHEMA_ANY_TYPE if there is no hint. */
    SchemaType type;
    bool nullable; /* null is allowed in so many words, not just for want of a `type` */
    bool read_only, write_only, deprecated;

    String format, title, description;
    const Value *default_value;
    const Value *examples;    /* an array, or NULL. Not checked against the schema */
    const Value *enumeration; /* an array from `enum` and `const`, or NULL */

    SchemaBound minimum, maximum;
    const Value *multiple_of;

    SchemaRange length; /* in code points */
    LIST(SchemaPattern) patterns;

    Schemas prefix_items;
    const Schema *items; /* for the elements after the prefix; NULL for anything */
    SchemaRange item_count;
    bool unique_items;

    LIST(SchemaProperty) properties; /* in written order */
    Map property_index;              /* for schema_property */
    const Schema *additional;        /* a map's values; NULL for anything, or if closed */
    bool closed;                     /* other properties are refused, but for patternProperties */
    SchemaRange property_count;

    /* The alternatives of a `oneOf` or `anyOf`, each merged with the rest of this schema. The view
     * of one has branches of its own if a further choice remains. */
    Schemas branches;
    const SchemaDiscriminator *discriminator; /* or NULL */
    String discriminator_value;               /* the one that stands for this schema, or empty */

    Schemas parts; /* the schemas as written that were merged */
} SchemaView;

/* Made on first use and kept. NULL gives the view that allows anything. */
const SchemaView *schema_view(const Schema *schema);

/* NULL if the view does not name it. */
const SchemaProperty *schema_property(const SchemaView *view, String name);

/* False for a readOnly property in a request and a writeOnly one in a response. */
bool schema_property_travels(const SchemaProperty *property, SchemaDirection direction);
bool schema_property_is_required(const SchemaProperty *property, SchemaDirection direction);

/* The schema of a member (declared, matched by a pattern, or additional) and of an element. NULL
 * if there is none. */
const Schema *schema_of_member(const SchemaView *view, String name);
const Schema *schema_of_item(const SchemaView *view, size_t index);

/* A schema that allows that one string, if `schema` does; else `schema`, which must not be NULL. */
const Schema *schema_only(const Schema *schema, String text);

/* The schema as its document wrote it; NULL for one made by merging. */
const Value *schema_source(const Schema *schema);

/* The JSON Schema name of one type; "any" for a set. */
const char *schema_type_name(SchemaType type);

/* The narrowest type of a value: a whole number is SCHEMA_INTEGER. */
SchemaType schema_type_of(const Value *value);

/* Validation. */

/* What was broken. A plan's step may fail only for VIOLATION_OF_CONTENT, since projects are written
 * for implementations that check nothing else. */
typedef enum {
    VIOLATION_OF_CONTENT,   /* the status, the media type or the body */
    VIOLATION_OF_FORMAT,    /* only a `format`, in a body */
    VIOLATION_OF_PARAMETER, /* a request's parameter or a response's header */
} ViolationKind;

/* `message` says what is wanted ("must be at least 1") and never quotes the value, so the same
 * fault has the same text in every exchange. */
typedef struct {
    const char *path; /* such as body.items[2].sku, query.limit or status */
    const char *message;
    ViolationKind kind;
} Violation;

/* Start with a zeroed one. */
typedef struct {
    LIST(Violation) violations; /* at most 100 */
    const char *skip_reason;    /* why a part, or all, was not validated; else NULL */
    NameList warnings;          /* keywords that were passed over, such as a broken pattern */
} Validation;

/* Adds what is wrong with `value` to `validation`, with paths that start with `root`. Returns
 * whether nothing was. A NULL schema accepts anything. */
bool schema_validate(Arena *arena, const Schema *schema, const Value *value,
                     SchemaDirection direction, const char *root, Validation *validation);

/* For the body of a request that is a JSON merge patch (RFC 7396), where a null member means
 * "remove" and is no value. */
bool schema_validate_merge_patch(Arena *arena, const Schema *schema, const Value *patch,
                                 const char *root, Validation *validation);

/* The same answer without the reasons, which is quicker. */
bool schema_accepts(Arena *arena, const Schema *schema, const Value *value,
                    SchemaDirection direction);

/* Schemas outside an OpenAPI document. */

typedef enum {
    SCHEMA_DRAFT_4,
    SCHEMA_2020_12,
    SCHEMA_OPENAPI_3_0, /* Swagger 2.0 too */
    SCHEMA_OPENAPI_3_1, /* and later */
} SchemaDialect;

/* Gets the text behind an http or https `$ref`. Calls never overlap, but may come from any thread
 * and for as long as the document is in use. */
typedef struct {
    bool (*fetch)(void *state, Arena *arena, const char *url, String *text, Error *error);
    void *state;
} RemoteFetcher;

typedef struct {
    SchemaDialect dialect;
    bool ignore_formats;
    RemoteFetcher remote;
} SchemaOptions;

/* Lives as long as `arena`, and borrows `document`. Never NULL: a reference that leads nowhere
 * adds a warning to `error` and leaves the values under it not validated. */
const Schema *schema_compile(Arena *arena, const Value *document, const SchemaOptions *options,
                             Error *error);

#endif
