#include "grpc/methods.h"

#include "base/encoding.h"
#include "data/json.h"
#include "grpc/protobuf.h"
#include "grpc/schema.h"

/* The field numbers of grpc/reflection/v1/reflection.proto, which v1alpha shares. */
enum {
    ASK_FILE_BY_NAME = 3,
    ASK_FILE_BY_SYMBOL = 4,
    ASK_FILE_BY_EXTENSION = 5,
    ASK_EXTENSION_NUMBERS = 6,
    ASK_SERVICES = 7,
};
enum { ANSWER_ORIGINAL = 2, ANSWER_FILES = 4, ANSWER_SERVICES = 6, ANSWER_ERROR = 7 };
enum { FILES_DESCRIPTOR = 1 };
enum { SERVICES_SERVICE = 1, SERVICE_NAME = 1 };
enum { ERROR_CODE = 1, ERROR_MESSAGE = 2 };

static GrpcResult refuse_message(void) {
    return (GrpcResult){GRPC_INVALID_ARGUMENT, STRING("the message is not valid protobuf")};
}

static GrpcCode code_for_status(unsigned status) {
    switch (status) {
    case 401:
        return GRPC_UNAUTHENTICATED;
    case 404:
        return GRPC_NOT_FOUND;
    case 402:
    case 409:
        return GRPC_FAILED_PRECONDITION;
    default:
        return status < 500 ? GRPC_INVALID_ARGUMENT : GRPC_INTERNAL;
    }
}

/* A translation to the HTTP operation and back, so that the two cannot differ. */
static GrpcResult charge(Arena *arena, const GrpcRequest *request) {
    const Value *fields = schema_decode_request(arena, request->message);
    if (!fields)
        return refuse_message();
    Buffer path = {.arena = arena};
    buffer_add_byte(&path, '/');
    percent_encode(&path, value_as_string(value_get(fields, "region")), PERCENT_STRICT);
    buffer_add_text(&path, "/v1/payments/charges");

    ShopReply reply = shop_answer(arena, request->shop,
                                  &(ShopRequest){.service = SERVICE_PAYMENTS,
                                                 .method = "POST",
                                                 .path = buffer_string(&path),
                                                 .api_key = request->api_key,
                                                 .body = json_encode(arena, fields)});
    const Value *body = json_parse(arena, reply.body, NULL);
    const Value *error = value_get(body, "error");
    if (!error)
        return (GrpcResult){GRPC_OK, schema_encode_response(arena, body)};
    String code = string_concat(arena, value_as_string(value_get(error, "code")), STRING(": "));
    return (GrpcResult){code_for_status(reply.status),
                        string_concat(arena, code, value_as_string(value_get(error, "message")))};
}

static void answer_question(Buffer *out, const WireField *question) {
    Buffer answer = {.arena = out->arena};
    if (question->number == ASK_SERVICES) {
        Buffer service = {.arena = out->arena};
        protobuf_write_text(&service, SERVICE_NAME, SCHEMA_PACKAGE "." SCHEMA_SERVICE);
        protobuf_write_bytes(&answer, SERVICES_SERVICE, buffer_string(&service));
        protobuf_write_bytes(out, ANSWER_SERVICES, buffer_string(&answer));
    } else if ((question->number == ASK_FILE_BY_NAME && string_is(question->bytes, SCHEMA_FILE)) ||
               (question->number == ASK_FILE_BY_SYMBOL &&
                schema_has_symbol(out->arena, question->bytes))) {
        protobuf_write_bytes(&answer, FILES_DESCRIPTOR, schema_descriptor(out->arena));
        protobuf_write_bytes(out, ANSWER_FILES, buffer_string(&answer));
    } else {
        protobuf_write_integer(&answer, ERROR_CODE, GRPC_NOT_FOUND);
        protobuf_write_text(&answer, ERROR_MESSAGE, "no such file, symbol or extension");
        protobuf_write_bytes(out, ANSWER_ERROR, buffer_string(&answer));
    }
}

static GrpcResult reflect(Arena *arena, const GrpcRequest *request) {
    WireField question = {0};
    for (String rest = request->message; rest.length > 0;) {
        WireField field;
        if (!protobuf_read_field(&rest, &field))
            return refuse_message();
        if (field.number >= ASK_FILE_BY_NAME && field.number <= ASK_SERVICES)
            question = field;
    }
    Buffer out = {.arena = arena};
    protobuf_write_bytes(&out, ANSWER_ORIGINAL, request->message);
    answer_question(&out, &question);
    return (GrpcResult){GRPC_OK, buffer_string(&out)};
}

static const GrpcMethod methods[] = {
    {"/" SCHEMA_PACKAGE "." SCHEMA_SERVICE "/" SCHEMA_METHOD, false, charge},
    {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", true, reflect},
    {"/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", true, reflect},
};

const GrpcMethod *grpc_find_method(String path) {
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (string_is(path, methods[i].path))
            return &methods[i];
    return NULL;
}
