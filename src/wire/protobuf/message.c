/* Messages between JSON and the binary form. The library's JSON reader is laxer than proto3 JSON
 * (it takes "true" for true, and one value for a list), so a message is checked here first. */
#include "base/excerpt.h"
#include "base/utf8.h"
#include "data/json.h"
#include "wire/protobuf/numbers.h"

bool message_find_field(const ProtobufMessage *message, String key, ProtobufField *field) {
    for (size_t i = 0; protobuf_field(message, i, field); i++)
        if (string_is(key, field->json_name) || string_is(key, field->name))
            return true;
    return false;
}

bool message_lacks_field(const ProtobufMessage *message, String key, Location location,
                         Error *error) {
    NameList names = {0};
    ProtobufField field;
    for (size_t i = 0; protobuf_field(message, i, &field); i++)
        LIST_PUSH(error->arena, &names, field.json_name);
    error_set(error, location, "%s has no field %s", protobuf_message_name(message),
              string_quote(error->arena, key));
    return error_suggest(error, key, &names);
}

bool message_has_special_json(const ProtobufMessage *message) {
    static const char *const special[] = {
        "Any",        "Duration",    "FieldMask",   "ListValue",   "Struct",     "Timestamp",
        "Value",      "BoolValue",   "BytesValue",  "DoubleValue", "FloatValue", "Int32Value",
        "Int64Value", "StringValue", "UInt32Value", "UInt64Value",
    };
    String name = string_of(protobuf_message_name(message)), package = STRING("google.protobuf.");
    for (size_t i = 0; string_starts_with(name, package) && i < COUNT_OF(special); i++)
        if (string_is(string_slice(name, package.length, NOT_FOUND), special[i]))
            return true;
    return false;
}

static bool check_message(const ProtobufMessage *message, const Value *value, Error *error);

static bool refuse(const ProtobufField *field, const char *wanted, const Value *value,
                   Error *error) {
    return error_fail(error, "field \"%s\" takes %s, not %s", field->json_name, wanted,
                      value_is(value, VALUE_NULL) ? "null" : value_describe(value));
}

static bool check_single(const ProtobufField *field, const Value *value, Error *error) {
    switch (field->kind) {
    case PROTOBUF_MESSAGE:
        if (message_has_special_json(field->message))
            return true;
        return value_is(value, VALUE_OBJECT) ? check_message(field->message, value, error)
                                             : refuse(field, "an object", value, error);
    case PROTOBUF_BOOL:
        return value_is(value, VALUE_BOOLEAN) || refuse(field, "true or false", value, error);
    case PROTOBUF_STRING:
    case PROTOBUF_BYTES:
        return value_is(value, VALUE_STRING) || refuse(field, "a string", value, error);
    default:
        return value_has_text(value) ||
               refuse(field, field->kind == PROTOBUF_ENUM ? "a name" : "a number", value, error);
    }
}

static bool check_field(const ProtobufField *field, const Value *value, Error *error) {
    if (value_is(value, VALUE_NULL))
        return true;
    if (!field->is_list && !field->is_map)
        return check_single(field, value, error);
    if (!value_is(value, field->is_list ? VALUE_ARRAY : VALUE_OBJECT))
        return refuse(field, field->is_list ? "a list" : "an object", value, error);
    VALUE_EACH_ITEM (item, value)
        if (!check_single(field, item, error))
            return false;
    VALUE_EACH_MEMBER (member, value)
        if (!check_single(field, member->value, error))
            return false;
    return true;
}

static bool check_message(const ProtobufMessage *message, const Value *value, Error *error) {
    NameList seen = {0};
    VALUE_EACH_MEMBER (member, value) {
        ProtobufField field;
        if (!message_find_field(message, member->key, &field))
            return message_lacks_field(message, member->key, NO_LOCATION, error);
        if (!names_add_unique(error->arena, &seen, field.name))
            return error_fail(error, "field \"%s\" is given twice", field.json_name);
        if (!check_field(&field, member->value, error))
            return false;
    }
    return true;
}

static void write_to_buffer(void *buffer, const char *bytes, size_t length) {
    buffer_add(buffer, (String){bytes, length});
}

ProtobufSink sink_of(Buffer *buffer) {
    return (ProtobufSink){.write = write_to_buffer, .state = buffer};
}

/* Newer versions of the library scatter extra spaces through their complaints, at random. */
static String single_spaced(Arena *arena, String text) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] != ' ' || i == 0 || text.bytes[i - 1] != ' ')
            buffer_add_byte(&out, text.bytes[i]);
    return buffer_string(&out);
}

/* Takes what a conversion wrote: its result, or why it failed. */
static bool take_output(bool converted, Buffer *output, String *result, Error *error) {
    *result = buffer_string(output);
    if (converted)
        return true;
    String reason = string_trim(excerpt_of(single_spaced(error->arena, *result), 300));
    if (string_starts_with(reason, STRING(": ")))
        reason = string_slice(reason, 2, NOT_FOUND);
    return error_fail(error, "%s", string_printable(error->arena, reason));
}

bool message_encode(Arena *arena, MessageType type, String json, String *bytes, Error *error) {
    if (string_trim(json).length == 0)
        json = STRING("{}");
    const Value *value = json_parse(arena, json, error);
    if (!value)
        return false;
    if (!utf8_is_valid(json))
        return error_fail(error, "it is not valid UTF-8");
    if (!message_has_special_json(type.message)) {
        if (!value_is(value, VALUE_OBJECT))
            return error_fail(error, "it is %s, not an object", value_describe(value));
        if (!check_message(type.message, value, error))
            return false;
    }
    const Value *respelled = message_respell_numbers(arena, type.message, value);
    if (respelled != value)
        json = json_encode(arena, respelled);
    Buffer output = {.arena = arena};
    bool converted =
        protobuf_encode(type.pool, type.message, json.bytes, json.length, sink_of(&output));
    return take_output(converted, &output, bytes, error);
}

bool message_decode(Arena *arena, MessageType type, String bytes, String *json, Error *error) {
    Buffer output = {.arena = arena};
    bool converted =
        protobuf_decode(type.pool, type.message, bytes.bytes, bytes.length, sink_of(&output));
    return take_output(converted, &output, json, error);
}

bool proto_message_is_valid(const ProtoTypes *types, String rpc, String message) {
    Method method;
    if (types_find_method(types, rpc, &method, NO_LOCATION, NULL) != METHOD_FOUND)
        return false;
    Arena *scratch = arena_create();
    Error error = {.arena = scratch};
    String bytes;
    bool valid = message_encode(scratch, method.request, message, &bytes, &error);
    arena_destroy(scratch);
    return valid;
}
