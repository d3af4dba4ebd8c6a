/* Works out which schema each value of a discriminator stands for: by `mapping`, by the names of
 * the `oneOf` or `anyOf` branches, or by the names of the components that extend the schema. */
#include "openapi/schema/compiled.h"

typedef LIST(DocumentPlace) DocumentPlaces;

typedef struct {
    SchemaStore *store;
    SchemaDiscriminator *discriminator;
    Map mapped; /* the schemas that have a value */
} Builder;

static DocumentPlace component_place(SchemaStore *store, String name, const Value *value) {
    DocumentPlace place = documents_enter(&store->documents, store->components, value);
    place.name = string_to_text(store->arena, name);
    return place;
}

static void note_subtype(SchemaStore *store, DocumentPlace child, const Value *part) {
    DocumentPlace parent = documents_enter(&store->documents, child, part);
    if (!value_get(part, "$ref") || documents_follow(&store->documents, &parent))
        return;
    DocumentPlaces *children =
        MAP_OBTAIN(store->arena, &store->subtypes, ADDRESS_KEY(parent.value), DocumentPlaces);
    LIST_PUSH(store->arena, children, child);
}

/* The components that name `parent` in their `allOf`, or NULL. */
static const DocumentPlaces *subtypes_of(SchemaStore *store, const Value *parent) {
    if (!store->subtypes_indexed) {
        store->subtypes_indexed = true;
        VALUE_EACH_MEMBER (member, store->components.value) {
            const Value *parts = value_get(member->value, "allOf");
            VALUE_EACH_ITEM (part, parts)
                note_subtype(store, component_place(store, member->key, member->value), part);
        }
    }
    return map_get_pointer(&store->subtypes, parent);
}

static void add_mapping(Builder *builder, String value, const Schema *schema) {
    map_put_pointer(builder->store->arena, &builder->mapped, schema, schema);
    LIST_PUSH(builder->store->arena, &builder->discriminator->mappings,
              (SchemaMapping){value, schema});
}

static void add_implied(Builder *builder, const Schema *schema) {
    if (!schema->place.name || map_get_pointer(&builder->mapped, schema))
        return;
    String value = value_as_string(value_get(schema->place.value, "x-ms-discriminator-value"));
    if (!value.length)
        value = value_as_string(value_get(schema->place.value, "x-discriminator-value"));
    add_mapping(builder, value.length ? value : string_of(schema->place.name), schema);
}

static void add_declared(Builder *builder, const Schema *holder, const Member *entry) {
    SchemaStore *store = builder->store;
    String text = value_as_string(entry->value);
    const Value *component = documents_lookup(&store->documents, store->components.value, text);
    DocumentPlace target = component_place(store, text, component);
    const char *failure =
        component ? NULL
                  : documents_resolve(&store->documents, holder->place.resource, text, &target);
    if (failure) {
        /* The value is still a known one; what it stands for is then not validated. */
        Schema *unknown = schema_store_blank(store);
        schema_store_reject(unknown, entry->value,
                            text_format(store->arena, "discriminator mapping: %s", failure));
        add_mapping(builder, entry->key, unknown);
    } else if (text.length) {
        add_mapping(builder, entry->key, schema_store_request(store, target));
    }
}

static void add_descendants(Builder *builder, const Schema *holder) {
    SchemaStore *store = builder->store;
    Map family = {0};
    map_put_pointer(store->arena, &family, holder->place.value, holder->place.value);
    for (size_t i = 0; i < family.count; i++) {
        const DocumentPlaces *children = subtypes_of(store, family.entries[i].value);
        for (size_t k = 0; children && k < children->count; k++) {
            DocumentPlace child = children->items[k];
            if (map_put_pointer(store->arena, &family, child.value, child.value))
                add_implied(builder, schema_store_request(store, child));
        }
    }
}

void schema_read_discriminator(Schema *schema, const Value *written) {
    /* Swagger 2.0 gives only the property's name. */
    String property = value_as_string(
        value_is(written, VALUE_STRING) ? written : value_get(written, "propertyName"));
    if (!property.length)
        return;
    Builder builder = {schema->store, ARENA_NEW(schema->store->arena, SchemaDiscriminator)};
    builder.discriminator->property = property;
    const Value *mapping = value_get(written, "mapping");
    VALUE_EACH_MEMBER (entry, mapping)
        add_declared(&builder, schema, entry);
    const Schemas *branches = schema->one_of.count ? &schema->one_of : &schema->any_of;
    LIST_EACH (const Schema *, branch, branches)
        add_implied(&builder, *branch);
    if (branches->count == 0) {
        add_descendants(&builder, schema);
        add_implied(&builder, schema);
    }
    schema->discriminator = builder.discriminator;
}
