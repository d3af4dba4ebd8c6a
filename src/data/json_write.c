#include "data/json.h"

#include "base/utf8.h"
#include "data/json_scan.h"

static void write_escape(Buffer *out, char c) {
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *meaning = memchr(meanings, c, sizeof meanings - 1);
    buffer_add_byte(out, '\\');
    if (meaning) {
        buffer_add_byte(out, letters[meaning - meanings]);
        return;
    }
    buffer_add(out, STRING("u00"));
    buffer_add_byte(out, "01"[c >> 4]);
    buffer_add_byte(out, "0123456789abcdef"[c & 0xF]);
}

void json_write_escaped(Buffer *out, String text, unsigned style) {
    for (size_t at = 0; at < text.length;) {
        const char *start = text.bytes + at;
        const char *stop =
            json_scan_plain(start, text.bytes + text.length, style & JSON_VALID_UTF8);
        buffer_add(out, (String){start, (size_t)(stop - start)});
        at += (size_t)(stop - start);
        if (at == text.length)
            break;
        if ((unsigned char)*stop < 0x80) {
            write_escape(out, *stop);
            at++;
        } else {
            uint32_t code_point = utf8_next(text, &at);
            buffer_add_code_point(out, code_point == UTF8_INVALID ? 0xFFFD : code_point);
        }
    }
}

/* Copies 4 bytes or more a word at a time, the last overlapping the one before, and returns
 * whether they were all plain ASCII. */
static bool copy_plain(char *to, String text) {
    if (text.length < 8) {
        uint32_t first, last;
        memcpy(&first, text.bytes, 4);
        memcpy(&last, text.bytes + text.length - 4, 4);
        memcpy(to, &first, 4);
        memcpy(to + text.length - 4, &last, 4);
        return !json_scan_word((uint64_t)first << 32 | last, true);
    }
    uint64_t word, found = 0;
    for (size_t at = 0; at + 8 < text.length; at += 8) {
        memcpy(&word, text.bytes + at, 8);
        memcpy(to + at, &word, 8);
        found |= json_scan_word(word, true);
    }
    memcpy(&word, text.bytes + text.length - 8, 8);
    memcpy(to + text.length - 8, &word, 8);
    return !(found | json_scan_word(word, true));
}

void json_write_string(Buffer *out, String text, unsigned style) {
    buffer_add_byte(out, '"');
    /* Most strings are short and need no escape, so they are copied while they are checked. */
    if (text.length >= 4 && out->capacity - out->length > text.length &&
        copy_plain(out->bytes + out->length, text))
        out->length += text.length;
    else
        json_write_escaped(out, text, style);
    buffer_add_byte(out, '"');
}

static void start_line(Buffer *out, unsigned style, int depth) {
    if (style & JSON_INDENTED) {
        buffer_add_byte(out, '\n');
        buffer_add_repeated(out, ' ', 2 * (size_t)depth);
    }
}

static void write_container(Buffer *out, const Value *value, unsigned style, int depth) {
    bool is_object = value->kind == VALUE_OBJECT;
    if (is_object && (style & JSON_SORTED) && value->count > 1) {
        Value *sorted = value_copy_shallow(out->arena, value);
        value_sort_members(sorted);
        value = sorted;
    }
    buffer_add_byte(out, is_object ? '{' : '[');
    for (size_t i = 0; i < value->count; i++) {
        if (i > 0)
            buffer_add_byte(out, ',');
        start_line(out, style, depth + 1);
        if (is_object) {
            json_write_string(out, value->members[i].key, style);
            buffer_add_byte(out, ':');
            if (style & JSON_INDENTED)
                buffer_add_byte(out, ' ');
        }
        json_write_at_depth(out, is_object ? value->members[i].value : value->items[i], style,
                            depth + 1);
    }
    if (value->count > 0)
        start_line(out, style, depth);
    buffer_add_byte(out, is_object ? '}' : ']');
}

void json_write_at_depth(Buffer *out, const Value *value, unsigned style, int depth) {
    switch (value ? value->kind : VALUE_NULL) {
    case VALUE_NULL:
        buffer_add(out, STRING("null"));
        break;
    case VALUE_BOOLEAN:
        buffer_add(out, value->boolean ? STRING("true") : STRING("false"));
        break;
    case VALUE_NUMBER:
        buffer_add(out, value->text);
        break;
    case VALUE_STRING:
        json_write_string(out, value->text, style);
        break;
    case VALUE_ARRAY:
    case VALUE_OBJECT:
        write_container(out, value, style, depth);
        break;
    }
}

void json_write(Buffer *out, const Value *value, unsigned style) {
    json_write_at_depth(out, value, style, 0);
}

String json_encode(Arena *arena, const Value *value) {
    Buffer out = {.arena = arena};
    json_write(&out, value, JSON_COMPACT);
    return buffer_string(&out);
}
