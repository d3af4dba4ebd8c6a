#include "model/stream.h"

#define RECORD_SEPARATOR "\x1e"

StreamKind stream_kind_of(String content_type) {
    static const char *const line_types[] = {
        "application/x-ndjson",     "application/ndjson",        "application/jsonl",
        "application/x-jsonl",      "application/jsonlines",     "application/x-jsonlines",
        "application/stream+json",  "application/x-json-stream", "application/json-seq",
        "application/geo+json-seq",
    };
    String type = media_type_essence(content_type);
    for (size_t i = 0; i < COUNT_OF(line_types); i++)
        if (string_is_fold(type, line_types[i]))
            return STREAM_JSON_LINES;
    return string_is_fold(type, "text/event-stream") ? STREAM_SERVER_SENT : STREAM_NONE;
}

bool media_type_may_stream(String type) {
    String essence, parameters;
    return stream_kind_of(type) != STREAM_NONE ||
           (string_cut(type, ';', &essence, &parameters) &&
            string_contains_fold(parameters, STRING("stream")));
}

static String without_prefix(String text, String prefix) {
    return string_starts_with(text, prefix) ? string_slice(text, prefix.length, NOT_FOUND) : text;
}

/* line = *char (CR LF / LF / CR) */
static bool next_line(String *rest, String *line) {
    size_t end = 0;
    while (end < rest->length && rest->bytes[end] != '\n' && rest->bytes[end] != '\r')
        end++;
    if (end == rest->length)
        return false;
    *line = string_slice(*rest, 0, end);
    String ending = string_slice(*rest, end, end + 2);
    *rest = string_slice(*rest, end + (string_is(ending, "\r\n") ? 2 : 1), NOT_FOUND);
    return true;
}

static bool next_json_line(String *rest, StreamEvent *event) {
    for (String line; next_line(rest, &line);) {
        *event = (StreamEvent){.data = string_trim(without_prefix(line, STRING(RECORD_SEPARATOR)))};
        if (event->data.length > 0)
            return true;
    }
    return false;
}

/* event = *(name [":" [" "] value] line-end) line-end */
static bool next_server_sent(Arena *arena, String *rest, StreamEvent *event) {
    Buffer data = {.arena = arena};
    *event = (StreamEvent){0};
    for (String line; next_line(rest, &line);) {
        if (line.length == 0 && data.length > 0) {
            event->data = string_slice(buffer_string(&data), 0, data.length - 1);
            return true;
        }
        String name, value = {0};
        if (string_cut(line, ':', &name, &value))
            value = without_prefix(value, STRING(" "));
        if (line.length == 0) {
            *event = (StreamEvent){0};
        } else if (string_is(name, "data")) {
            buffer_add(&data, value);
            buffer_add_byte(&data, '\n');
        } else if (string_is(name, "event")) {
            event->name = value;
        } else if (string_is(name, "id")) {
            event->id = value;
        } else if (string_is(name, "retry")) {
            event->retry = value;
        }
    }
    return false;
}

bool stream_next_event(Arena *arena, StreamKind kind, String *rest, StreamEvent *event) {
    String unread = without_prefix(*rest, STRING("\xef\xbb\xbf"));
    bool found = kind == STREAM_SERVER_SENT ? next_server_sent(arena, &unread, event)
                                            : next_json_line(&unread, event);
    if (found)
        *rest = unread;
    return found;
}
