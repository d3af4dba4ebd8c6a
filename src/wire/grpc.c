/* A gRPC request as plans see it: JSON in, JSON out, and a status that has a name. */
#include "data/json.h"
#include "wire/grpc_call.h"
#include "wire/protobuf/types.h"

static void write_status_body(Arena *arena, Response *response) {
    Value *status = value_object(arena);
    value_add_text(arena, status, "code", response->grpc_code);
    value_add(arena, status, "message", value_string(arena, response->grpc_message));
    value_add(arena, status, "details", response->grpc_details);
    response->body = json_encode(arena, status);
}

/* The details inside a binary google.rpc.Status, or NULL. They may be of the method's own types. */
static const Value *decode_details(Arena *arena, const ProtoTypes *types, const Method *method,
                                   String status) {
    MessageType type = {method->reply.pool, types_standard(types, "google.rpc.Status").message};
    Error ignored = {.arena = arena};
    String json;
    if (status.length == 0 || !message_decode(arena, type, status, &json, &ignored))
        return NULL;
    const Value *details = value_get(json_parse(arena, json, NULL), "details");
    return value_count(details) > 0 ? details : NULL;
}

static Exchange decode_response(Arena *arena, const WireCall *call, const Method *method,
                                Response *response) {
    Error error = {.arena = arena};
    if (!grpc_has_code(response, GRPC_OK)) {
        response->grpc_details =
            decode_details(arena, call->options->proto, method, response->body);
        write_status_body(arena, response);
    } else if (!message_decode(arena, method->reply, response->body, &response->body, &error)) {
        return exchange_failure(
            arena, WIRE_DROPPED, CATEGORY_ADAPTER, "the reply from %s is not a valid %s: %s",
            address_name(arena, &call->address), protobuf_message_name(method->reply.message),
            error_message(arena, &error));
    }
    return (Exchange){.response = response};
}

static Exchange encode_and_call(Arena *arena, const WireCall *call) {
    const ProtoTypes *types = call->options->proto;
    String rpc = call->request->target;
    if (!types)
        return exchange_failure(
            arena, WIRE_NOT_SENT, CATEGORY_ADAPTER,
            "no protobuf types for %s: set `proto` in the manifest or the graph",
            string_quote(arena, rpc));
    Error error = {.arena = arena};
    Exchange exchange;
    Method method;
    MethodLookup lookup = types_find_method(types, rpc, &method, NO_LOCATION, &error);
    if (lookup == METHOD_UNASKED) {
        if (!grpc_reflect(arena, call, &exchange))
            return exchange;
        lookup = types_find_method(types, rpc, &method, NO_LOCATION, &error);
    }
    if (lookup != METHOD_FOUND)
        return exchange_failure(arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "%s",
                                error_message(arena, &error));
    String message;
    if (!message_encode(arena, method.request, call->request->body, &message, &error))
        return exchange_failure(
            arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "the message is not a valid %s: %s",
            protobuf_message_name(method.request.message), error_message(arena, &error));
    WireCall own = *call;
    own.is_streamed = method.gives_stream;
    exchange = grpc_call(arena, &own, rpc, message);
    return exchange.response ? decode_response(arena, call, &method, exchange.response) : exchange;
}

/* gRPC's own clients report a server that they cannot talk to as a status, and plans expect it. */
static bool counts_as_unavailable(const Exchange *exchange) {
    return (exchange->failure == WIRE_CANNOT_CONNECT || exchange->failure == WIRE_DROPPED) &&
           (exchange->category == CATEGORY_TRANSIENT || exchange->category == CATEGORY_NETWORK);
}

Exchange grpc_send(Arena *arena, const WireCall *call) {
    if (call->request->target.length == 0)
        return grpc_reflect_all(arena, call);
    Exchange exchange = encode_and_call(arena, call);
    if (call->options->purpose == SEND_STEP && counts_as_unavailable(&exchange)) {
        exchange.response = ARENA_NEW(arena, Response);
        *exchange.response = (Response){.status = grpc_code_status(GRPC_UNAVAILABLE),
                                        .grpc_code = grpc_code_name(GRPC_UNAVAILABLE),
                                        .grpc_message = string_of(exchange.reason)};
        write_status_body(arena, exchange.response);
    }
    return exchange;
}
