/* Makes an operation of each field of Query and Mutation. */
#include "base/file.h"
#include "data/json.h"
#include "rpc/document.h"
#include "rpc/graphql/graphql.h"
#include "rpc/graphql/query.h"

/* It asks only for what every release of the standard has. */
static const char introspection[] =
    "query IntrospectionQuery { __schema { queryType { name } mutationType { name } "
    "subscriptionType { name } types { kind name "
    "fields(includeDeprecated: true) { name description args { ...Input } type { ...Ref } } "
    "inputFields { ...Input } enumValues { name } possibleTypes { name } } } } "
    "fragment Input on __InputValue { name description defaultValue type { ...Ref } } "
    "fragment Ref on __Type { kind name ofType { kind name ofType { kind name ofType { kind name "
    "ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } } } } }";

String graphql_introspection_request(Arena *arena) {
    return json_encode(arena, object_with(arena, "query", value_text(arena, introspection)));
}

const Value *graphql_schema_in(const Value *answer) {
    const Value *data = value_get(answer, "data");
    const Value *schema = value_get(data ? data : answer, "__schema");
    return value_is(schema, VALUE_OBJECT) ? schema : NULL;
}

static bool path_is_sdl(const char *path) {
    return path_has_extension(path, ".graphql .graphqls .gql .sdl");
}

static Value *object_schema(Arena *arena, const char *key, const Value *schema) {
    Value *object = object_with(arena, "type", value_text(arena, "object"));
    value_add(arena, object, "properties", object_with(arena, key, schema));
    return object;
}

static Value *operation_of(const Types *types, const Value *field, const char *root,
                           const char *id) {
    Arena *arena = types->arena;
    Query query = query_of_field(types, field, text_equal(root, "mutation"));
    const Value *result = output_schema(types, value_get(field, "type"));
    Value *operation =
        rpc_operation(arena, id, &(NameList){.items = &root, .count = 1},
                      object_schema(arena, "variables", query.variables),
                      object_schema(arena, "data", object_schema(arena, GRAPHQL_RESULT, result)));
    value_add_string(arena, operation, "description",
                     value_as_string(value_get(field, "description")));
    value_add_text(arena, operation, EXTENSION_GRAPHQL, query.text);
    value_add_text(arena, operation, EXTENSION_SKIP,
                   text_equal(root, "subscription") ? "it is a subscription" : NULL);
    return operation;
}

const Value *graphql_translate(Arena *arena, const Value *schema, Error *error) {
    static const char *const roots[] = {"query", "mutation", "subscription"};
    Types types = {.arena = arena};
    if (!types_index(&types, schema, error))
        return NULL;
    Value *paths = value_object(arena);
    Map ids = {0};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const Value *root =
            type_named(&types, value_get(schema, text_format(arena, "%sType", roots[i])));
        VALUE_EACH_ITEM (field, value_get(root, "fields")) {
            const char *name = name_of(arena, field);
            const char *id = map_put(arena, &ids, string_lower(arena, string_of(name)), field)
                                 ? name
                                 : text_format(arena, "%s_%s", roots[i], name);
            rpc_add_path(arena, paths, text_format(arena, "/%s/%s", roots[i], name),
                         text_equal(roots[i], "mutation") ? "post" : "get",
                         operation_of(&types, field, roots[i], id));
        }
    }
    if (paths->count > 0)
        return rpc_document(arena, "GraphQL", paths, types_schemas(&types));
    error_fail(error, "the GraphQL schema has no query or mutation");
    return NULL;
}

bool graphql_translate_text(Arena *arena, const char *name, String text, const Value **document,
                            Error *error) {
    const Value *schema = string_contains(text, STRING("\"__schema\""))
                              ? graphql_schema_in(json_parse(arena, text, NULL))
                              : NULL;
    if (!schema && !path_is_sdl(name))
        return false;
    if (!schema)
        schema = graphql_parse_sdl(arena, source_create(arena, name, text), error);
    *document = schema ? graphql_translate(arena, schema, error) : NULL;
    return true;
}
