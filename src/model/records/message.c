#include "model/records/message.h"

#include "base/encoding.h"
#include "base/utf8.h"
#include "data/json.h"

static bool encodes_to(Arena *arena, const Value *value, String bytes) {
    /* A reader takes a string for a body that was not JSON. */
    return value->kind != VALUE_STRING && string_equal(json_encode(arena, value), bytes);
}

/* `parsed` is the result of json_parse if the caller has one. */
static void set_body(Arena *arena, MessageRecord *message, String bytes, const Value *parsed) {
    if (bytes.length == 0)
        return;
    if (!utf8_is_valid(bytes)) {
        message->body = value_string(arena, bytes);
        message->body_base64 = base64_encode(arena, bytes);
        return;
    }
    /* An XML body may have been read as a value too, but the record shows what was sent. */
    if (!parsed || string_starts_with(string_trim(bytes), STRING("<")) ||
        string_starts_with(bytes, STRING("\xEF\xBB\xBF<")))
        parsed = json_parse(arena, bytes, NULL);
    message->body = parsed ? parsed : value_string(arena, bytes);
    if (parsed && message->method && !encodes_to(arena, parsed, bytes))
        message->body_text = bytes;
}

/* For each header as it was sent, its place among the sorted ones. NULL if the orders agree. */
static Value *header_order(Arena *arena, const Headers *sent, const Value *sorted) {
    if (sent->count != value_count(sorted))
        return NULL;
    Value *order = value_array(arena);
    bool differs = false;
    for (size_t i = 0; i < sent->count; i++) {
        size_t place = 0;
        while (place + 1 < sorted->count &&
               !string_equal_fold(sorted->members[place].key, sent->items[i].name))
            place++;
        differs |= place != i;
        value_push(arena, order, value_unsigned(arena, place));
    }
    return differs ? order : NULL;
}

MessageRecord *message_of_request(Arena *arena, const Request *request) {
    MessageRecord *message = ARENA_NEW(arena, MessageRecord);
    message->method = request->method;
    message->url = request_url(arena, request);
    message->headers = headers_to_value(arena, &request->headers);
    message->header_order = header_order(arena, &request->headers, message->headers);
    message->protocol = request->protocol == PROTOCOL_GRPC ? "grpc" : NULL;
    set_body(arena, message, request->body, NULL);
    return message;
}

MessageRecord *message_of_response(Arena *arena, const Response *response,
                                   const Value *parsed_body) {
    MessageRecord *message = ARENA_NEW(arena, MessageRecord);
    message->status = response->status;
    message->headers = headers_to_value(arena, &response->headers);
    message->sampled = response->is_sample;
    message->trailers = headers_to_value(arena, &response->trailers);
    message->grpc_code = response->grpc_code;
    message->grpc_message = response->grpc_message;
    message->grpc_details = value_is_empty(response->grpc_details) ? NULL : response->grpc_details;
    set_body(arena, message, response->body, parsed_body);
    return message;
}

const MessageRecord *message_or_empty(const MessageRecord *message) {
    static const MessageRecord empty;
    return message ? message : &empty;
}

String message_body(Arena *arena, const MessageRecord *message) {
    String bytes;
    if (!message || !message->body)
        return STRING("");
    if (message->body_base64.length > 0 && base64_decode(arena, message->body_base64, &bytes))
        return bytes;
    if (message->body_text.length > 0)
        return message->body_text;
    return message->body->kind == VALUE_STRING ? message->body->text
                                               : json_encode(arena, message->body);
}

const Value *message_header(const MessageRecord *message, const char *name) {
    VALUE_EACH_MEMBER (header, message->headers)
        if (string_is_fold(header->key, name))
            return header->value;
    return NULL;
}
