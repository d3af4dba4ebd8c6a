/* compiled.h: a schema's keywords as written, and the store that compiles and shares them.
 *
 * Compiling a schema compiles all that it can reach, so a Schema that has been handed out never
 * changes, but for its view. */
#ifndef AAT_OPENAPI_SCHEMA_COMPILED_H
#define AAT_OPENAPI_SCHEMA_COMPILED_H

#include <pthread.h>

#include "openapi/document/documents.h"
#include "openapi/schema/formats.h"

typedef struct SchemaStore SchemaStore;

typedef struct {
    SchemaPattern pattern;
    const Schema *schema;
} PatternProperty;

/* What the presence of a property calls for: other names, a schema, or both. */
typedef struct {
    String property;
    StringList required;
    const Schema *schema;
} PropertyDependency;

struct Schema {
    SchemaStore *store;
    DocumentPlace place;
    const SchemaView *_Atomic view;
    const char *defect; /* why it says nothing, such as a reference that leads nowhere */

    unsigned types;
    bool nullable, read_only, write_only, deprecated;
    bool integer_by_spelling; /* in draft 4, 1.0 is no integer */
    bool in_openapi;
    bool combines; /* it has a keyword that applies another schema to the same value */
    bool is_merge; /* made by schema_store_merge */

    String title, description, format_name;
    const Format *format; /* NULL unless it is enforced */
    const Value *default_value, *example, *examples, *enumeration, *constant;

    const Value *minimum, *maximum, *exclusive_minimum, *exclusive_maximum, *multiple_of;

    SchemaRange length;
    SchemaPattern pattern; /* there is one if `text.bytes` is not NULL */

    Schemas prefix_items;
    const Schema *items, *contains, *unevaluated_items;
    SchemaRange item_count, contains_count;
    bool unique_items;

    Map properties; /* name to Schema */
    StringList required;
    LIST(PatternProperty) pattern_properties;
    LIST(PropertyDependency) dependencies;
    const Schema *additional, *property_names, *unevaluated_properties;
    SchemaRange property_count;

    const Schema *reference, *dynamic_reference;
    String dynamic_anchor; /* if the target of `dynamic_reference` may be overridden */
    Schemas all_of, any_of, one_of;
    const Schema *negated, *condition, *then, *otherwise;
    const SchemaDiscriminator *discriminator;
};

struct SchemaStore {
    Arena *arena;
    pthread_mutex_t lock; /* recursive; guards the store, its arena and its documents */
    Documents documents;
    Error flaws;
    bool ignore_formats;
    DocumentPlace components; /* the object of named schemas, if there is one */

    Map schemas;  /* by the address of their Value */
    Map merges;   /* by the addresses of their parts */
    Map patterns; /* SchemaPattern by text */
    Map subtypes; /* see discriminator.c */
    bool subtypes_indexed;
    LIST(Schema *) pending; /* handed out, with keywords still to be read */
    const Schema *anything;
};

/* The store has an arena of its own, which ends with `owner`. `remote` may be NULL. */
SchemaStore *schema_store_create(Arena *owner, const RemoteFetcher *remote);

/* The rest need the lock. */

/* The finished schema at `place`; NULL if there is no value there. */
const Schema *schema_store_compile(SchemaStore *store, DocumentPlace place);

/* A schema for values that fit all of `parts`, of which there is at least one. */
const Schema *schema_store_merge(SchemaStore *store, const Schemas *parts);

/* For keyword readers: the schema at `place`, which may not have been read yet. */
const Schema *schema_store_request(SchemaStore *store, DocumentPlace place);

/* One that allows anything, for the caller to fill. */
Schema *schema_store_blank(SchemaStore *store);

/* Makes `schema` one that cannot be checked, with a warning. */
void schema_store_reject(Schema *schema, const Value *where, const char *defect);

/* Fills a blank schema from its place (keywords.c). */
void schema_read_keywords(Schema *schema);

/* Whether the keywords beside a `$ref` change nothing, so that the target can stand for it. */
bool schema_is_bare_reference(DocumentPlace place);

/* After the other keywords (discriminator.c). */
void schema_read_discriminator(Schema *schema, const Value *written);

/* Whether the schema has keywords for objects, or for arrays. */
bool schema_describes_object(const Schema *schema);
bool schema_describes_array(const Schema *schema);

#endif
