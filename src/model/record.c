#include "model/record.h"

#include "base/encoding.h"
#include "base/utf8.h"
#include "data/json.h"

static bool encodes_to(Arena *arena, const Value *value, String bytes) {
    /* A reader takes a string for a body that was not JSON. */
    return value->kind != VALUE_STRING && string_equal(json_encode(arena, value), bytes);
}

void record_set_body(Arena *arena, Value *message, String bytes, const Value *parsed,
                     bool keep_layout) {
    if (bytes.length == 0)
        return;
    if (!utf8_is_valid(bytes)) {
        value_add(arena, message, "body", value_string(arena, bytes));
        value_add(arena, message, "bodyBase64", value_string(arena, base64_encode(arena, bytes)));
        return;
    }
    /* An XML body may have been read as a value too, but the record shows what was sent. */
    if (!parsed || string_starts_with(string_trim(bytes), STRING("<")) ||
        string_starts_with(bytes, STRING("\xEF\xBB\xBF<")))
        parsed = json_parse(arena, bytes, NULL);
    value_add(arena, message, "body", parsed ? parsed : value_string(arena, bytes));
    if (parsed && keep_layout && !encodes_to(arena, parsed, bytes))
        value_add(arena, message, "bodyText", value_string(arena, bytes));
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

Value *record_of_request(Arena *arena, const Request *request) {
    Value *record = value_object(arena);
    value_add(arena, record, "method", value_text(arena, request->method));
    value_add(arena, record, "url", value_string(arena, request_url(arena, request)));
    const Value *headers = headers_to_value(arena, &request->headers);
    value_add(arena, record, "headers", headers);
    value_add(arena, record, "headerOrder", header_order(arena, &request->headers, headers));
    record_set_body(arena, record, request->body, NULL, true);
    if (request->protocol == PROTOCOL_GRPC)
        value_add_text(arena, record, "protocol", "grpc");
    return record;
}

Value *record_of_response(Arena *arena, const Response *response, const Value *parsed_body) {
    Value *record = value_object(arena);
    value_add_integer(arena, record, "status", response->status);
    value_add(arena, record, "headers", headers_to_value(arena, &response->headers));
    record_set_body(arena, record, response->body, parsed_body, false);
    value_add_flag(arena, record, "sampled", response->is_sample);
    value_add(arena, record, "trailers", headers_to_value(arena, &response->trailers));
    value_add_text(arena, record, "grpcCode", response->grpc_code);
    if (response->grpc_message.length > 0)
        value_add(arena, record, "grpcMessage", value_string(arena, response->grpc_message));
    if (!value_is_empty(response->grpc_details))
        value_add(arena, record, "grpcDetails", response->grpc_details);
    return record;
}

String record_body(Arena *arena, const Value *message) {
    String bytes;
    const Value *encoded = value_get(message, "bodyBase64");
    if (encoded && base64_decode(arena, value_as_string(encoded), &bytes))
        return bytes;
    const Value *body = value_get(message, "bodyText");
    if (!body)
        body = value_get(message, "body");
    if (!body)
        return STRING("");
    return body->kind == VALUE_STRING ? body->text : json_encode(arena, body);
}

String record_header(const Value *message, const char *name) {
    VALUE_EACH_MEMBER (header, value_get(message, "headers"))
        if (string_is_fold(header->key, name))
            return value_as_string(header->value);
    return STRING("");
}
