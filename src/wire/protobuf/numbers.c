#include "wire/protobuf/numbers.h"

#include "data/number.h"

static const Value *respell_single(Arena *arena, const ProtobufField *field, const Value *value) {
    if (field->kind == PROTOBUF_MESSAGE)
        return message_respell_numbers(arena, field->message, value);
    if (!value_has_text(value) || !number_is_valid(value->text))
        return value;
    switch (field->kind) {
    case PROTOBUF_INT32:
    case PROTOBUF_INT64:
    case PROTOBUF_UINT32:
    case PROTOBUF_UINT64:
        return number_is_whole(value->text) && !number_is_integer_literal(value->text)
                   ? value_string(arena, number_normalize(arena, value->text))
                   : value;
    case PROTOBUF_FLOAT:
    case PROTOBUF_DOUBLE:
        return string_is(value->text, "-0") ? value_number(arena, STRING("-0.0")) : value;
    default:
        return value;
    }
}

static const Value *respell_field(Arena *arena, const ProtobufField *field, const Value *value) {
    if (!field->is_list && !field->is_map)
        return respell_single(arena, field, value);
    Value *copy = NULL;
    for (size_t i = 0; i < value_count(value); i++)
        value_replace_child(arena, value, &copy, i,
                            respell_single(arena, field, value_child(value, i)));
    return copy ? copy : value;
}

const Value *message_respell_numbers(Arena *arena, const ProtobufMessage *message,
                                     const Value *value) {
    ProtobufField field;
    /* A wrapper, such as Int64Value, is written as its one field. */
    if (message_has_special_json(message))
        return message_find_field(message, STRING("value"), &field)
                   ? respell_single(arena, &field, value)
                   : value;
    Value *copy = NULL;
    for (size_t i = 0; value->kind == VALUE_OBJECT && i < value->count; i++)
        if (message_find_field(message, value->members[i].key, &field))
            value_replace_child(arena, value, &copy, i,
                                respell_field(arena, &field, value->members[i].value));
    return copy ? copy : value;
}
