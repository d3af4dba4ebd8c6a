#include "openapi/schema/compiled.h"

static void destroy_store(void *resource) {
    SchemaStore *store = resource;
    pthread_mutex_destroy(&store->lock);
    arena_destroy(store->arena);
}

SchemaStore *schema_store_create(Arena *owner, const RemoteFetcher *remote) {
    Arena *arena = arena_create();
    SchemaStore *store = ARENA_NEW(arena, SchemaStore);
    store->arena = store->documents.arena = store->flaws.arena = arena;
    if (remote)
        store->documents.remote = *remote;
    store->anything = schema_store_blank(store);

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&store->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    arena_defer(owner, destroy_store, store);
    return store;
}

Schema *schema_store_blank(SchemaStore *store) {
    const SchemaRange any_size = {0, SCHEMA_UNBOUNDED};
    Schema *schema = ARENA_NEW(store->arena, Schema);
    schema->store = store;
    schema->types = SCHEMA_ANY_TYPE;
    schema->length = schema->item_count = schema->property_count = any_size;
    schema->contains_count = (SchemaRange){1, SCHEMA_UNBOUNDED};
    return schema;
}

void schema_store_reject(Schema *schema, const Value *where, const char *defect) {
    schema->defect = defect;
    error_warn(&schema->store->flaws, value_location(where), "%s", defect);
}

static Schema *register_schema(SchemaStore *store, DocumentPlace place) {
    Schema *schema = schema_store_blank(store);
    schema->place = place;
    map_put_pointer(store->arena, &store->schemas, place.value, schema);
    return schema;
}

static const Schema *register_broken(SchemaStore *store, DocumentPlace place, const char *defect) {
    Schema *schema = register_schema(store, place);
    schema_store_reject(schema, value_get(place.value, "$ref"), defect);
    return schema;
}

/* `$dynamicRef` may land on any dynamic anchor of a resource that validation has passed through. */
static void request_dynamic_anchors(SchemaStore *store, SchemaResource *resource) {
    if (resource->dynamic_schemas.count == resource->dynamic_anchors.count)
        return;
    MAP_EACH (anchor, &resource->dynamic_anchors) {
        const Schema *schema =
            schema_store_request(store, (DocumentPlace){anchor->value, resource});
        map_put(store->arena, &resource->dynamic_schemas, anchor->key, schema);
    }
}

const Schema *schema_store_request(SchemaStore *store, DocumentPlace place) {
    for (int hops = 0;; hops++) {
        const Schema *known = map_get_pointer(&store->schemas, place.value);
        if (known)
            return known;
        if (!schema_is_bare_reference(place))
            break;
        String reference = value_get(place.value, "$ref")->text;
        const char *failure =
            hops == NESTING_LIMIT
                ? documents_endless_chain(store->arena, reference)
                : documents_resolve(&store->documents, place.resource, reference, &place);
        if (failure)
            return register_broken(store, place, failure);
    }
    Schema *schema = register_schema(store, place);
    LIST_PUSH(store->arena, &store->pending, schema);
    return schema;
}

/* A list of work rather than recursion, since a path through references may be any length. */
const Schema *schema_store_compile(SchemaStore *store, DocumentPlace place) {
    if (value_is_unset(place.value))
        return NULL;
    const Schema *schema = schema_store_request(store, place);
    while (store->pending.count > 0) {
        Schema *next = store->pending.items[--store->pending.count];
        schema_read_keywords(next);
        request_dynamic_anchors(store, next->place.resource);
    }
    return schema;
}

static void add_part(Arena *arena, Schemas *parts, const Schema *part) {
    LIST_EACH (const Schema *, known, parts)
        if (*known == part)
            return;
    LIST_PUSH(arena, parts, part);
}

/* Merges of merges are flattened and equal ones shared, so a recursive schema has finitely many. */
const Schema *schema_store_merge(SchemaStore *store, const Schemas *parts) {
    if (parts->count == 1)
        return parts->items[0];
    Schemas flat = {0};
    LIST_EACH (const Schema *, part, parts) {
        if (!(*part)->is_merge)
            add_part(store->arena, &flat, *part);
        else
            LIST_EACH (const Schema *, inner, &(*part)->all_of)
                add_part(store->arena, &flat, *inner);
    }
    if (flat.count == 1)
        return flat.items[0];
    String key = {(const char *)flat.items, flat.count * sizeof(const Schema *)};
    Schema *merge = map_get(&store->merges, key);
    if (merge)
        return merge;
    merge = schema_store_blank(store);
    merge->all_of = flat;
    merge->combines = merge->is_merge = true;
    map_put(store->arena, &store->merges, key, merge);
    return merge;
}

const Schema *schema_compile(Arena *arena, const Value *document, const SchemaOptions *options,
                             Error *error) {
    SchemaStore *store = schema_store_create(arena, &options->remote);
    store->ignore_formats = options->ignore_formats;
    DocumentPlace root =
        documents_add(&store->documents, STRING("schema:///"), document, options->dialect, NULL);
    const Schema *schema = schema_store_compile(store, root);
    error_append(error, &store->flaws);
    return schema ? schema : store->anything;
}

const Value *schema_source(const Schema *schema) {
    return schema ? schema->place.value : NULL;
}

bool schema_describes_object(const Schema *schema) {
    return schema->properties.count || schema->required.count || schema->additional ||
           schema->pattern_properties.count || schema->property_count.min || schema->discriminator;
}

bool schema_describes_array(const Schema *schema) {
    return schema->items || schema->prefix_items.count || schema->contains ||
           schema->item_count.min;
}

const Schema *schema_only(const Schema *schema, String text) {
    SchemaStore *store = schema->store;
    pthread_mutex_lock(&store->lock);
    Schema *only = schema_store_blank(store);
    only->constant = value_string(store->arena, string_copy(store->arena, text));
    const Schema *both[] = {schema, only};
    if (schema_accepts(store->arena, schema, only->constant, SCHEMA_IN_REQUEST))
        schema = schema_store_merge(store, &(Schemas){.items = both, .count = COUNT_OF(both)});
    pthread_mutex_unlock(&store->lock);
    return schema;
}
