#include "openapi/document/identifiers.h"

#include "openapi/document/uri.h"

typedef struct {
    Documents *documents;
    PlaceList references;
} Scan;

#define IS(key, literal) string_equal((key), STRING(literal))

static void scan_schema(Scan *scan, SchemaResource *resource, const Value *schema);

static bool is_one_of(String key, const String *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (string_equal(key, names[i]))
            return true;
    return false;
}

static bool holds_schema_map(String key) {
    return IS(key, "properties") || IS(key, "patternProperties") || IS(key, "$defs") ||
           IS(key, "definitions") || IS(key, "dependentSchemas") || IS(key, "dependencies");
}

static bool holds_schemas(String key) {
    const String names[] = {
        STRING("items"),
        STRING("allOf"),
        STRING("anyOf"),
        STRING("oneOf"),
        STRING("additionalProperties"),
        STRING("not"),
        STRING("if"),
        STRING("then"),
        STRING("else"),
        STRING("prefixItems"),
        STRING("additionalItems"),
        STRING("contains"),
        STRING("propertyNames"),
        STRING("unevaluatedItems"),
        STRING("unevaluatedProperties"),
        STRING("contentSchema"),
    };
    return is_one_of(key, names, COUNT_OF(names));
}

static void note_reference(Scan *scan, SchemaResource *resource, const Value *reference) {
    String text = value_as_string(reference);
    if (text.length && text.bytes[0] != '#')
        LIST_PUSH(scan->documents->arena, &scan->references, (DocumentPlace){reference, resource});
}

static const Value *identifier_of(const SchemaResource *resource, const Value *schema) {
    if (resource->dialect == SCHEMA_OPENAPI_3_0)
        return NULL;
    if (resource->dialect != SCHEMA_DRAFT_4)
        return value_get(schema, "$id");
    return value_get(schema, "$ref") ? NULL : value_get(schema, "id");
}

static SchemaResource *register_identifier(Scan *scan, SchemaResource *parent,
                                           const Value *schema) {
    Documents *documents = scan->documents;
    String address;
    String fragment = {0};
    string_cut(value_as_string(identifier_of(parent, schema)), '#', &address, &fragment);
    SchemaResource *resource = parent;
    if (address.length) {
        resource = ARENA_NEW(documents->arena, SchemaResource);
        *resource = (SchemaResource){uri_resolve(documents->arena, parent->uri, address), schema,
                                     parent->dialect, parent->remote};
        map_put(documents->arena, &documents->resources, resource->uri, resource);
        map_put_pointer(documents->arena, &documents->embedded, schema, resource);
    }
    if (fragment.length)
        map_put(documents->arena, &resource->anchors, fragment, schema);
    return resource;
}

static void scan_dollar_keyword(Scan *scan, SchemaResource *resource, const Value *schema,
                                const Member *member) {
    Arena *arena = scan->documents->arena;
    bool dynamic = IS(member->key, "$dynamicAnchor");
    if (IS(member->key, "$ref"))
        note_reference(scan, resource, member->value);
    if (dynamic || IS(member->key, "$anchor"))
        map_put(arena, &resource->anchors, member->value->text, schema);
    if (dynamic)
        map_put(arena, &resource->dynamic_anchors, member->value->text, schema);
}

static void scan_schema_map(Scan *scan, SchemaResource *resource, const Value *schemas) {
    VALUE_EACH_MEMBER (member, schemas)
        scan_schema(scan, resource, member->value);
}

static void scan_schema(Scan *scan, SchemaResource *resource, const Value *schema) {
    VALUE_EACH_ITEM (item, schema)
        scan_schema(scan, resource, item);
    if (resource->dialect != SCHEMA_OPENAPI_3_0)
        resource = register_identifier(scan, resource, schema);
    VALUE_EACH_MEMBER (member, schema) {
        if (member->value->kind == VALUE_STRING) {
            if (member->key.length && member->key.bytes[0] == '$')
                scan_dollar_keyword(scan, resource, schema, member);
        } else if (holds_schema_map(member->key)) {
            scan_schema_map(scan, resource, member->value);
        } else if (value_count(member->value) && holds_schemas(member->key)) {
            scan_schema(scan, resource, member->value);
        }
    }
}

static bool holds_data(String key) {
    return IS(key, "example") || IS(key, "examples") || IS(key, "links") ||
           string_starts_with(key, STRING("x-"));
}

/* Everything in an OpenAPI document that is not a schema. */
static void scan_structure(Scan *scan, SchemaResource *resource, const Value *value) {
    VALUE_EACH_ITEM (item, value)
        scan_structure(scan, resource, item);
    VALUE_EACH_MEMBER (member, value) {
        if (IS(member->key, "$ref"))
            note_reference(scan, resource, member->value);
        else if (!value_count(member->value) || holds_data(member->key))
            continue;
        else if (IS(member->key, "schema") || IS(member->key, "itemSchema"))
            scan_schema(scan, resource, member->value);
        else if (IS(member->key, "schemas") || IS(member->key, "definitions"))
            scan_schema_map(scan, resource, member->value);
        else
            scan_structure(scan, resource, member->value);
    }
}

PlaceList identifiers_register(Documents *documents, SchemaResource *file) {
    Scan scan = {documents};
    String self = value_as_string(value_get(file->root, "$self"));
    if (self.length)
        map_put(documents->arena, &documents->resources,
                uri_resolve(documents->arena, file->uri, self), file);
    if (value_get(file->root, "openapi") || value_get(file->root, "swagger") ||
        value_get(file->root, "components"))
        scan_structure(&scan, file, file->root);
    else
        scan_schema(&scan, file, file->root);
    return scan.references;
}
