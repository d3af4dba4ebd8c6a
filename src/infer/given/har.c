/* Reads the calls to an API out of all that a browser or a proxy recorded. */
#include "base/encoding.h"
#include "data/json.h"
#include "infer/given/readers.h"

/* From [{name, value}]. HTTP/2 lists its method and path as headers that start with a colon. */
static const Value *read_named(Arena *arena, const Value *list) {
    Value *object = value_object(arena);
    VALUE_EACH_ITEM (item, list) {
        String name = value_get_string(item, "name");
        if (name.length > 0 && name.bytes[0] != ':')
            value_add_member(arena, object, name,
                             value_get(item, "fileName")
                                 ? value_null()
                                 : value_string(arena, value_get_string(item, "value")));
    }
    return object;
}

static const Value *read_answer(Arena *arena, const Value *content) {
    String text = value_get_string(content, "text");
    if (value_is_text(value_get(content, "encoding"), "base64") &&
        !base64_decode(arena, text, &text))
        return NULL;
    return json_parse(arena, text, NULL);
}

/* Chromium says what asked for it; otherwise the types tell a call from a page or an asset. */
static bool is_call(const Value *entry, const RecordedCall *call) {
    String asker = value_get_string(entry, "_resourceType");
    String type = value_get_string(value_get(value_get(entry, "response"), "content"), "mimeType");
    if (!call->method || text_equal(call->method, "OPTIONS") ||
        text_equal(call->method, "CONNECT") || !string_starts_with(call->origin, STRING("http")) ||
        (call->status / 100 != 2 && call->status != 304))
        return false;
    if (!text_equal(call->method, "GET"))
        return !string_is(asker, "ping");
    String last =
        string_of(call->segments.count ? call->segments.items[call->segments.count - 1] : NULL);
    if (string_ends_with(last, STRING(".map")) || string_is(asker, "manifest") ||
        string_contains(type, STRING("svg")) || string_contains(type, STRING("html")))
        return false;
    return media_type_is_json(type) || media_type_is_xml(type) ||
           ((string_is(asker, "xhr") || string_is(asker, "fetch")) &&
            !string_contains(last, STRING(".")));
}

void har_read(Arena *arena, const Value *document, Recording *recording) {
    VALUE_EACH_ITEM (entry, value_get(value_get(document, "log"), "entries")) {
        const Value *request = value_get(entry, "request"), *sent = value_get(request, "postData");
        const Value *response = value_get(entry, "response");
        int64_t status = value_as_integer(value_get(response, "status"), 0);
        if (status == 0)
            string_to_int64(value_get_string(response, "status"), &status);
        RecordedCall call = {.method = recorded_method(arena, value_get_string(request, "method")),
                             .headers = read_named(arena, value_get(request, "headers")),
                             .status = status > 0 && status < 1000 ? (int)status : 0};
        recorded_set_url(arena, value_get_string(request, "url"), &call);
        if (!is_call(entry, &call))
            continue;
        recorded_set_body(arena, value_get_string(sent, "mimeType"), value_get_string(sent, "text"),
                          &call);
        if (!call.body && value_count(value_get(sent, "params")) > 0) {
            call.media =
                string_to_text(arena, media_type_essence(value_get_string(sent, "mimeType")));
            call.body = read_named(arena, value_get(sent, "params"));
        }
        call.answer = read_answer(arena, value_get(response, "content"));
        LIST_PUSH(arena, &recording->calls, call);
    }
}
