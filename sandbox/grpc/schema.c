#include "grpc/schema.h"

#include "base/utf8.h"
#include "grpc/protobuf.h"

/* The values and field numbers of google/protobuf/descriptor.proto. */
typedef enum { TYPE_INT64 = 3, TYPE_STRING = 9 } FieldType;
enum { LABEL_OPTIONAL = 1 };
enum { ANY_NAME = 1 };
enum { FILE_PACKAGE = 2, FILE_MESSAGE = 4, FILE_SERVICE = 6, FILE_SYNTAX = 12 };
enum { MESSAGE_FIELD = 2 };
enum { FIELD_NUMBER = 3, FIELD_LABEL = 4, FIELD_TYPE = 5, FIELD_JSON_NAME = 10 };
enum { SERVICE_METHOD = 2 };
enum { METHOD_INPUT = 2, METHOD_OUTPUT = 3 };

typedef struct {
    unsigned number;
    FieldType type;
    const char *name, *json_name;
} Field;

typedef struct {
    const char *name;
    const Field *fields; /* ends with number 0 */
} Message;

static const Message charge_request = {
    "ChargeRequest",
    (const Field[]){
        {1, TYPE_STRING, "region", "region"},
        {2, TYPE_STRING, "order_id", "orderId"},
        {3, TYPE_INT64, "amount", "amount"},
        {4, TYPE_STRING, "currency", "currency"},
        {5, TYPE_STRING, "method", "method"},
        {6, TYPE_STRING, "card_number", "cardNumber"},
        {7, TYPE_STRING, "paypal_email", "paypalEmail"},
        {8, TYPE_STRING, "gift_card_code", "giftCardCode"},
        {0},
    },
};

static const Message charge_response = {
    "ChargeResponse",
    (const Field[]){
        {1, TYPE_STRING, "payment_id", "paymentId"},
        {2, TYPE_STRING, "status", "status"},
        {3, TYPE_STRING, "order_id", "orderId"},
        {4, TYPE_STRING, "order_status", "orderStatus"},
        {5, TYPE_INT64, "amount", "amount"},
        {6, TYPE_STRING, "amount_display", "amountDisplay"},
        {7, TYPE_STRING, "currency", "currency"},
        {0},
    },
};

/* NULL for an unknown field, which in protobuf includes a known number of another wire type. */
static const Field *find_field(const Message *message, const WireField *wire) {
    for (const Field *field = message->fields; field->number; field++)
        if (field->number == wire->number &&
            wire->type == (field->type == TYPE_STRING ? WIRE_BYTES : WIRE_VARINT))
            return field;
    return NULL;
}

const Value *schema_decode_request(Arena *arena, String message) {
    Value *object = value_object(arena);
    while (message.length > 0) {
        WireField wire;
        if (!protobuf_read_field(&message, &wire))
            return NULL;
        const Field *field = find_field(&charge_request, &wire);
        if (!field)
            continue;
        if (!utf8_is_valid(wire.bytes))
            return NULL;
        value_set(arena, object, string_of(field->json_name),
                  field->type == TYPE_STRING ? value_string(arena, wire.bytes)
                                             : value_integer(arena, (int64_t)wire.integer));
    }
    return object;
}

String schema_encode_response(Arena *arena, const Value *payment) {
    Buffer out = {.arena = arena};
    for (const Field *field = charge_response.fields; field->number; field++) {
        const Value *value = value_get(payment, field->json_name);
        if (field->type == TYPE_STRING)
            protobuf_write_bytes(&out, field->number, value_as_string(value));
        else
            protobuf_write_integer(&out, field->number, (uint64_t)value_as_integer(value, 0));
    }
    return buffer_string(&out);
}

static String describe_message(Arena *arena, const Message *message) {
    Buffer out = {.arena = arena};
    protobuf_write_text(&out, ANY_NAME, message->name);
    for (const Field *field = message->fields; field->number; field++) {
        Buffer inner = {.arena = arena};
        protobuf_write_text(&inner, ANY_NAME, field->name);
        protobuf_write_integer(&inner, FIELD_NUMBER, field->number);
        protobuf_write_integer(&inner, FIELD_LABEL, LABEL_OPTIONAL);
        protobuf_write_integer(&inner, FIELD_TYPE, field->type);
        protobuf_write_text(&inner, FIELD_JSON_NAME, field->json_name);
        protobuf_write_bytes(&out, MESSAGE_FIELD, buffer_string(&inner));
    }
    return buffer_string(&out);
}

static const char *full_name(Arena *arena, const Message *message) {
    return text_format(arena, SCHEMA_PACKAGE ".%s", message->name);
}

static String describe_service(Arena *arena) {
    Buffer method = {.arena = arena}, out = {.arena = arena};
    protobuf_write_text(&method, ANY_NAME, SCHEMA_METHOD);
    protobuf_write_text(&method, METHOD_INPUT,
                        text_format(arena, ".%s", full_name(arena, &charge_request)));
    protobuf_write_text(&method, METHOD_OUTPUT,
                        text_format(arena, ".%s", full_name(arena, &charge_response)));
    protobuf_write_text(&out, ANY_NAME, SCHEMA_SERVICE);
    protobuf_write_bytes(&out, SERVICE_METHOD, buffer_string(&method));
    return buffer_string(&out);
}

String schema_descriptor(Arena *arena) {
    Buffer out = {.arena = arena};
    protobuf_write_text(&out, ANY_NAME, SCHEMA_FILE);
    protobuf_write_text(&out, FILE_PACKAGE, SCHEMA_PACKAGE);
    protobuf_write_bytes(&out, FILE_MESSAGE, describe_message(arena, &charge_request));
    protobuf_write_bytes(&out, FILE_MESSAGE, describe_message(arena, &charge_response));
    protobuf_write_bytes(&out, FILE_SERVICE, describe_service(arena));
    protobuf_write_text(&out, FILE_SYNTAX, "proto3");
    return buffer_string(&out);
}

bool schema_has_symbol(Arena *arena, String symbol) {
    return string_is(symbol, SCHEMA_PACKAGE "." SCHEMA_SERVICE) ||
           string_is(symbol, SCHEMA_PACKAGE "." SCHEMA_SERVICE "." SCHEMA_METHOD) ||
           string_is(symbol, full_name(arena, &charge_request)) ||
           string_is(symbol, full_name(arena, &charge_response));
}
