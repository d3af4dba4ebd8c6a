#include "report/stream/json_text.h"

#include "base/utf8.h"
#include "data/json.h"
#include "data/json_scan.h"

/* Indentation is written this many spaces at a time. */
#define STRIDE ((size_t)16)

/* The offset after the closing quote, or NOT_FOUND. */
static size_t skip_string(String text, size_t start) {
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes + start + 1; (at = json_scan_plain(at, end, false)) < end;) {
        char byte = *at++;
        if (byte == '"')
            return (size_t)(at - text.bytes);
        at += byte == '\\' && at < end;
    }
    return NOT_FOUND;
}

static bool is_opening(char byte) {
    return byte == '{' || byte == '[';
}

static bool is_closing(char byte) {
    return byte == '}' || byte == ']';
}

/* Of a number, true, false or null. */
static bool is_scalar(char byte) {
    return byte != ':' && byte != ',' && byte != '"' && !is_opening(byte) && !is_closing(byte);
}

static char *start_line(char *to, size_t depth) {
    *to++ = '\n';
    for (size_t written = 0; written < 2 * depth; written += STRIDE)
        memset(to + written, ' ', STRIDE);
    return to + 2 * depth;
}

/* Copies the string that starts at `*from`, or all that is left if it does not end. */
static char *copy_string(char *to, const char **from, const char *end) {
    const char *at = *from;
    *to++ = *at++;
    while (at < end) {
        size_t plain = 0;
        if (end - at >= 8) {
            memcpy(to, at, 8);
            plain = (size_t)(json_scan_plain(at, at + 8, false) - at);
            to += plain;
            at += plain;
        }
        if (plain == 8)
            continue;
        char byte = *to++ = *at++;
        if (byte == '"')
            break;
        if (byte == '\\' && at < end)
            *to++ = *at++;
    }
    *from = at;
    return to;
}

/* Every record of a run passes through here, so it writes through a pointer. Each round copies up
 * to one piece of punctuation, which is all that adds bytes. */
void json_text_indent(Buffer *out, String compact, size_t depth) {
    const char *at = compact.bytes, *end = at + compact.length;
    while (at < end) {
        size_t room = (size_t)(end - at) + 2 * depth + 2 * STRIDE;
        if (out->capacity - out->length <= room)
            buffer_reserve(out, room);
        char *to = out->bytes + out->length;
        if (*at == '"')
            to = copy_string(to, &at, end);
        while (at < end && is_scalar(*at))
            *to++ = *at++;
        if (at < end && *at != '"') {
            char byte = *at++;
            if (is_closing(byte) && depth > 0)
                to = start_line(to, --depth);
            *to++ = byte;
            if (byte == ':')
                *to++ = ' ';
            else if (is_opening(byte) && at < end && is_closing(*at))
                *to++ = *at++;
            else if (!is_closing(byte))
                to = start_line(to, depth += is_opening(byte));
        }
        out->length = (size_t)(to - out->bytes);
    }
}

size_t json_text_skip(String text, size_t start) {
    size_t depth = 0;
    for (size_t at = start; at < text.length;) {
        char byte = text.bytes[at];
        if (byte == ' ' && depth > 0) {
            /* Half of an archive is indentation. */
            at += text.length - at >= 4 && memcmp(text.bytes + at, "    ", 4) == 0 ? 4 : 1;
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
