#include "report/stream/json_text.h"

#include "base/utf8.h"
#include "data/json.h"

/* The offset after the closing quote, or NOT_FOUND. */
static size_t skip_string(String text, size_t start) {
    for (size_t at = start + 1; at < text.length; at++) {
        const char *quote = memchr(text.bytes + at, '"', text.length - at);
        if (!quote)
            break;
        at = (size_t)(quote - text.bytes);
        size_t backslashes = 0;
        while (text.bytes[at - 1 - backslashes] == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return at + 1;
    }
    return NOT_FOUND;
}

static void add_line_start(Buffer *out, size_t depth) {
    size_t length = 1 + 2 * depth;
    if (out->capacity - out->length <= length)
        buffer_reserve(out, length);
    out->bytes[out->length] = '\n';
    memset(out->bytes + out->length + 1, ' ', length - 1);
    out->length += length;
}

static bool is_opening(char byte) {
    return byte == '{' || byte == '[';
}

static bool is_closing(char byte) {
    return byte == '}' || byte == ']';
}

void json_text_indent(Buffer *out, String compact, size_t depth) {
    for (size_t at = 0; at < compact.length;) {
        char byte = compact.bytes[at];
        if (byte == '"') {
            size_t end = skip_string(compact, at);
            end = end == NOT_FOUND ? compact.length : end;
            buffer_add(out, (String){compact.bytes + at, end - at});
            at = end;
            continue;
        }
        at++;
        if (is_closing(byte) && depth > 0)
            add_line_start(out, --depth);
        buffer_add_byte(out, byte);
        if (byte == ':')
            buffer_add_byte(out, ' ');
        else if (byte == ',')
            add_line_start(out, depth);
        else if (is_opening(byte) && at < compact.length && is_closing(compact.bytes[at]))
            buffer_add_byte(out, compact.bytes[at++]);
        else if (is_opening(byte))
            add_line_start(out, ++depth);
    }
}

size_t json_text_skip(String text, size_t start) {
    size_t depth = 0;
    for (size_t at = start; at < text.length;) {
        char byte = text.bytes[at];
        if (byte == ' ' && depth > 0) {
            at++;
            continue;
        }
        if (depth == 0 && (byte == ',' || is_closing(byte) || ascii_is_space(byte)))
            return at;
        at = byte == '"' ? skip_string(text, at) : at + 1;
        depth += is_opening(byte);
        depth -= is_closing(byte);
        if (depth == 0 && (byte == '"' || is_closing(byte)))
            return at;
    }
    return NOT_FOUND;
}

String json_text_for_terminal(Arena *arena, String json) {
    Buffer out = {.arena = arena};
    for (size_t at = 0; at < json.length;) {
        size_t start = at;
        uint32_t point = utf8_next(json, &at);
        String character = string_slice(json, start, at);
        if (point >= 0x7f && !string_is(character, string_printable(arena, character)))
            buffer_format(&out, "\\u%04x", point);
        else
            buffer_add(&out, character);
    }
    return buffer_string(&out);
}

static String flatten_deepest(Arena *arena, String text) {
    Buffer out = {.arena = arena};
    int depth = 0;
    for (size_t at = 0, end; at < text.length; at = end) {
        char byte = text.bytes[at];
        bool too_deep = is_opening(byte) && depth >= NESTING_LIMIT - 1;
        end = byte == '"' || too_deep ? json_text_skip(text, at) : at + 1;
        if (too_deep) {
            json_write_string(&out, string_slice(text, at, end), JSON_COMPACT);
        } else {
            buffer_add(&out, string_slice(text, at, end));
            depth += is_opening(byte) - is_closing(byte);
        }
    }
    return buffer_string(&out);
}

const Value *json_text_parse_record(Arena *arena, String text, Error *error) {
    const Value *record = json_parse(arena, text, NULL);
    return record ? record : json_parse(arena, flatten_deepest(arena, text), error);
}
