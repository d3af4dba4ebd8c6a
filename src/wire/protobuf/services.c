/* Lists methods, and reads the annotations that say what they and their fields are for. */
#include "base/utf8.h"
#include "data/json.h"
#include "wire/proto_services.h"
#include "wire/protobuf/schema.h"

/* Values of google.api.FieldBehavior, and of MethodOptions.IdempotencyLevel. */
enum { BEHAVIOR_REQUIRED = 2, BEHAVIOR_OUTPUT_ONLY = 3, NO_SIDE_EFFECTS = 1 };

/* Options that do not parse say nothing. */
static const Value *read_options(const Definitions *definitions, const char *type, Buffer *bytes) {
    Arena *arena = definitions->arena;
    String json;
    return bytes->length > 0 &&
                   message_decode(arena, types_standard(definitions->types, type),
                                  buffer_string(bytes), &json, &(Error){.arena = arena})
               ? json_parse(arena, json, NULL)
               : NULL;
}

/* Most servers refuse the zero value, and the first of an enum is the one that is tried first. */
static void put_unspecified_last(Arena *arena, Value *schema) {
    const Value *names = value_get(schema, "enum");
    if (!string_contains_fold(value_as_string(value_at(names, 0)), STRING("unspecified")))
        return;
    Value *turned = value_array(arena);
    for (size_t i = 1; i <= names->count; i++)
        value_push(arena, turned, names->items[i % names->count]);
    value_set(arena, schema, STRING("enum"), turned);
}

static bool annotate(const Definitions *definitions, const ProtobufMessage *message, size_t index,
                     Value *schema) {
    Arena *arena = definitions->arena;
    Buffer bytes = {.arena = arena}, comment = {.arena = arena};
    bool is_required = protobuf_field_notes(message, index, sink_of(&bytes), sink_of(&comment));
    const Value *options = read_options(definitions, "aat.options.Field", &bytes);
    VALUE_EACH_ITEM (behavior, value_get(options, "behavior")) {
        is_required |= value_as_integer(behavior, 0) == BEHAVIOR_REQUIRED;
        if (value_as_integer(behavior, 0) == BEHAVIOR_OUTPUT_ONLY)
            value_set(arena, schema, STRING("readOnly"), value_boolean(true));
    }
    value_add_string(arena, schema, "description",
                     utf8_repair(arena, string_trim(buffer_string(&comment))));
    /* The schema of a list's items is this field's own. */
    Value *single = value_get(schema, "items") ? (Value *)value_get(schema, "items") : schema;
    put_unspecified_last(arena, single);
    /* library.example.com/Book names a Book; a reference by `child_type` tells no kind. */
    const Value *reference = value_get(options, "reference");
    String type = value_as_string(value_get(reference, "type"));
    if (reference)
        value_add(arena, single, "x-aat-kind",
                  value_string(
                      arena, string_slice(type, string_find_last_byte(type, '/') + 1, NOT_FOUND)));
    return is_required;
}

static ProtoServiceMethod describe(Definitions *definitions, const ProtobufPool *pool, size_t index,
                                   const ProtobufMethod *found) {
    Buffer bytes = {.arena = definitions->arena};
    protobuf_method_options(pool, index, sink_of(&bytes));
    const Value *options = read_options(definitions, "aat.options.Method", &bytes);
    ProtoServiceMethod method = {.service = found->service,
                                 .name = found->name,
                                 .takes_stream = found->takes_stream,
                                 .gives_stream = found->gives_stream,
                                 .has_no_side_effects =
                                     value_as_integer(value_get(options, "idempotencyLevel"), 0) ==
                                     NO_SIDE_EFFECTS,
                                 .request = definitions_refer(definitions, found->request),
                                 .reply = definitions_refer(definitions, found->reply)};
    VALUE_EACH_MEMBER (rule, value_get(options, "http")) {
        if (value_is_empty(rule->value))
            continue;
        method.http_method = string_to_text(definitions->arena, rule->key);
        method.http_path = rule->value->text;
    }
    return method;
}

/* `only` is a service's name, or NULL for all. */
static void add_methods(Definitions *definitions, const ProtobufPool *pool, const char *only,
                        ProtoServices *services) {
    ProtobufMethod found;
    for (size_t i = 0; pool && protobuf_method(pool, i, &found); i++)
        if (!only || text_equal(found.service, only))
            LIST_PUSH(definitions->arena, &services->methods,
                      describe(definitions, pool, i, &found));
}

bool proto_describe_services(Arena *arena, const ProtoTypes *types, const NameList *reflected,
                             ProtoServices *services, Error *error) {
    if (!proto_types_load(types, error))
        return false;
    Definitions definitions = {
        .arena = arena, .prefix = PROTO_SCHEMA_PREFIX, .annotate = annotate, .types = types};
    add_methods(&definitions, types_declared(types), NULL, services);
    LIST_EACH (const char *const, service, reflected)
        add_methods(&definitions, types_pool_for(types, string_of(*service)), *service, services);
    services->schemas = definitions_finish(&definitions);
    return true;
}

String proto_descriptor_set(Arena *arena, const ProtoTypes *types) {
    Buffer out = {.arena = arena};
    if (proto_types_load(types, NULL))
        protobuf_write_set(types_declared(types), sink_of(&out));
    return buffer_string(&out);
}
