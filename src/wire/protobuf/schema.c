/* A message type as a JSON Schema, so that whatever can read schemas can read protobuf too. */
#include "wire/protobuf/schema.h"

#include "data/json.h"

/* With the name of the well-known type, if any, that is written in the same way. */
static const struct {
    const char *wrapper, *schema;
} scalars[] = {
    [PROTOBUF_INT32] = {"Int32Value", "{'type':'integer','format':'int32',"
                                      "'minimum':-2147483648,'maximum':2147483647}"},
    [PROTOBUF_UINT32] = {"UInt32Value",
                         "{'type':'integer','format':'uint32','minimum':0,'maximum':4294967295}"},
    [PROTOBUF_INT64] = {"Int64Value", "{'type':'string','format':'int64','pattern':'^-?[0-9]+$'}"},
    [PROTOBUF_UINT64] = {"UInt64Value", "{'type':'string','format':'uint64','pattern':'^[0-9]+$'}"},
    [PROTOBUF_DOUBLE] = {"DoubleValue", "{'type':'number','format':'double'}"},
    [PROTOBUF_FLOAT] = {"FloatValue", "{'type':'number','format':'float'}"},
    [PROTOBUF_BOOL] = {"BoolValue", "{'type':'boolean'}"},
    [PROTOBUF_STRING] = {"StringValue", "{'type':'string'}"},
    [PROTOBUF_BYTES] = {"BytesValue", "{'type':'string','format':'byte'}"},
    [PROTOBUF_ENUM] = {NULL, "{'type':'string'}"},
};

static const struct {
    const char *name, *schema;
} well_known[] = {
    {"Timestamp", "{'type':'string','format':'date-time'}"},
    {"Duration", "{'type':'string','pattern':'^-?[0-9]{1,11}([.][0-9]{1,9})?s$'}"},
    {"FieldMask", "{'type':'string','pattern':'^([a-z][A-Za-z0-9]*([.,][a-z][A-Za-z0-9]*)*)?$'}"},
    {"Struct", "{'type':'object'}"},
    {"Any", "{'type':'object'}"},
    {"ListValue", "{'type':'array'}"},
};

/* The tables above write JSON with single quotes, to stay readable. */
static Value *parse_schema(Arena *arena, const char *text) {
    String json = string_replace(arena, string_of(text), STRING("'"), STRING("\""));
    return value_copy_shallow(arena, json_parse(arena, json, NULL));
}

static Value *special_schema(Arena *arena, const ProtobufMessage *message) {
    const char *name = strrchr(protobuf_message_name(message), '.') + 1;
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (text_equal(name, scalars[i].wrapper))
            return parse_schema(arena, scalars[i].schema);
    for (size_t i = 0; i < COUNT_OF(well_known); i++)
        if (text_equal(name, well_known[i].name))
            return parse_schema(arena, well_known[i].schema);
    return value_object(arena);
}

Value *definitions_refer(Definitions *definitions, const ProtobufMessage *message) {
    Arena *arena = definitions->arena;
    if (message_has_special_json(message))
        return special_schema(arena, message);
    const char *name = protobuf_message_name(message);
    if (map_put_text(arena, &definitions->seen, name, message))
        LIST_PUSH(arena, &definitions->wanted, message);
    Value *schema = value_object(arena);
    value_add_text(arena, schema, "$ref", text_format(arena, "%s%s", definitions->prefix, name));
    return schema;
}

static Value *single_schema(Definitions *definitions, const ProtobufField *field) {
    Arena *arena = definitions->arena;
    if (field->kind == PROTOBUF_MESSAGE)
        return definitions_refer(definitions, field->message);
    Value *schema = parse_schema(arena, scalars[field->kind].schema);
    if (field->kind == PROTOBUF_ENUM) {
        Value *names = value_array(arena);
        const char *name;
        while ((name = protobuf_enum_value(field->enumeration, names->count)))
            value_push(arena, names, value_text(arena, name));
        value_add(arena, schema, "enum", names);
    }
    return schema;
}

static Value *field_schema(Definitions *definitions, const ProtobufField *field) {
    Arena *arena = definitions->arena;
    Value *schema = single_schema(definitions, field);
    if (field->is_list || field->is_map) {
        Value *collection = value_object(arena);
        value_add_text(arena, collection, "type", field->is_list ? "array" : "object");
        value_add(arena, collection, field->is_list ? "items" : "additionalProperties", schema);
        schema = collection;
    }
    value_add_text(arena, schema, "x-proto-name", field->name);
    value_add_text(arena, schema, "x-proto-oneof", field->oneof);
    return schema;
}

static Value *message_schema(Definitions *definitions, const ProtobufMessage *message) {
    Arena *arena = definitions->arena;
    if (message_has_special_json(message))
        return special_schema(arena, message);
    Value *properties = value_object(arena), *required = value_array(arena);
    ProtobufField field;
    for (size_t i = 0; protobuf_field(message, i, &field); i++) {
        Value *property = field_schema(definitions, &field);
        if (definitions->annotate && definitions->annotate(definitions, message, i, property))
            value_push(arena, required, value_text(arena, field.json_name));
        value_add(arena, properties, field.json_name, property);
    }
    Value *schema = value_object(arena);
    value_add_text(arena, schema, "title", protobuf_message_name(message));
    value_add_text(arena, schema, "type", "object");
    value_add(arena, schema, "properties", properties);
    value_add_filled(arena, schema, "required", required);
    value_add(arena, schema, "additionalProperties", value_boolean(false));
    return schema;
}

Value *definitions_finish(Definitions *definitions) {
    Value *defined = value_object(definitions->arena);
    for (size_t i = 0; i < definitions->wanted.count; i++) {
        const ProtobufMessage *message = definitions->wanted.items[i];
        value_add(definitions->arena, defined, protobuf_message_name(message),
                  message_schema(definitions, message));
    }
    return defined;
}

const Value *proto_schema(Arena *arena, const ProtoTypes *types, String rpc, ProtoSide side) {
    Method method;
    if (types_find_method(types, rpc, &method, NO_LOCATION, NULL) != METHOD_FOUND)
        return NULL;
    Definitions definitions = {.arena = arena, .prefix = "#/$defs/"};
    Value *root = message_schema(&definitions,
                                 (side == PROTO_REQUEST ? method.request : method.reply).message);
    const Value *defined = definitions_finish(&definitions);
    value_add(arena, root, "$defs", defined->count > 0 ? defined : NULL);
    return root;
}
