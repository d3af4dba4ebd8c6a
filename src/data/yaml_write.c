#include "data/yaml.h"

#include "base/encoding.h"
#include "base/utf8.h"
#include "data/yaml_scalar.h"

/* libyaml's emitter escapes everything past U+FFFF and cannot indent a list under its key, and
 * these files are for people to edit; hence a writer of our own. */

enum { LINE_WIDTH = 100, LONGEST_SIMPLE_KEY = 120 };

static bool needs_escape(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0xA0) || (c >= 0x200B && c <= 0x200F) ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0xFEFF ||
           c == 0xFFFE || c == 0xFFFF;
}

static bool has_escapes(String text, bool newline_is_fine) {
    for (size_t at = 0; at < text.length;) {
        uint32_t c = utf8_next(text, &at);
        if (c == UTF8_INVALID || (needs_escape(c) && !(newline_is_fine && c == '\n')))
            return true;
    }
    return false;
}

/* Words that other YAML readers take for booleans are quoted too. */
static bool can_be_plain(Arena *arena, String text, bool in_flow) {
    static const char *const words[] = {"yes", "no", "on", "off", "y", "n"};
    if (text.length == 0 || has_escapes(text, false) || string_trim(text).length != text.length ||
        string_ends_with(text, STRING(":")) || string_contains(text, STRING(": ")) ||
        string_contains(text, STRING(" #")))
        return false;
    if (!ascii_is_letter(text.bytes[0]) && !strchr("/_$(", text.bytes[0]))
        return false;
    for (size_t i = 0; in_flow && i < text.length; i++)
        if (strchr(",[]{}:?", text.bytes[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (string_is_fold(text, words[i]))
            return false;
    return text.length > 5 || yaml_plain_scalar(arena, text)->kind == VALUE_STRING;
}

static void write_double_quoted(Buffer *out, String text) {
    buffer_add_byte(out, '"');
    for (size_t at = 0; at < text.length;) {
        uint32_t c = utf8_next(text, &at);
        if (c == '"' || c == '\\' || c == '\n' || c == '\t')
            buffer_format(out, "\\%c", c == '\n' ? 'n' : c == '\t' ? 't' : (int)c);
        else if (needs_escape(c))
            buffer_format(out, "\\u%04x", c);
        else
            buffer_add_code_point(out, c);
    }
    buffer_add_byte(out, '"');
}

static void write_string(Buffer *out, String text, bool in_flow) {
    if (!utf8_is_valid(text)) {
        buffer_format(out, "!!binary %s", base64_encode(out->arena, text).bytes);
    } else if (can_be_plain(out->arena, text, in_flow)) {
        buffer_add(out, text);
    } else if (!has_escapes(text, false) &&
               (string_contains(text, STRING("\"")) || string_contains(text, STRING("\\")))) {
        buffer_format(out, "'%s'",
                      string_replace(out->arena, text, STRING("'"), STRING("''")).bytes);
    } else {
        write_double_quoted(out, text);
    }
}

static bool is_container(const Value *value) {
    return value->kind == VALUE_ARRAY || value->kind == VALUE_OBJECT;
}

/* A date that was written without quotes keeps that form, since an input's type may convert it. */
static bool is_unquoted_date(const Value *value) {
    String text = value->text;
    return (value->flags & VALUE_PLAIN) && text.length >= 10 && ascii_is_digit(text.bytes[0]) &&
           text.bytes[4] == '-' && strspn(text.bytes, "0123456789-:.+TZtz") == text.length;
}

static void write_scalar(Buffer *out, const Value *value, bool in_flow) {
    if (value->kind == VALUE_STRING && !is_unquoted_date(value))
        write_string(out, value->text, in_flow);
    else
        buffer_add(out, value->kind == VALUE_NULL ? STRING("null") : value_spelling(value));
}

/* Writes a container of scalars on one line, if it fits in `room`. */
static bool try_flow(Buffer *out, const Value *value, size_t room) {
    size_t start = out->length;
    bool is_object = value->kind == VALUE_OBJECT;
    buffer_add_byte(out, is_object ? '{' : '[');
    for (size_t i = 0; i < value->count; i++) {
        const Value *child = value_child(value, i);
        bool fits = !is_container(child) && value_spelling(child).length < room &&
                    !string_contains(value_as_string(child), STRING("\n"));
        if (fits) {
            buffer_add_text(out, i > 0 ? ", " : "");
            if (is_object) {
                write_string(out, value->members[i].key, true);
                buffer_add_text(out, ": ");
            }
            write_scalar(out, child, true);
        }
        if (!fits || out->length - start >= room) {
            out->length = start;
            return false;
        }
    }
    buffer_add_byte(out, is_object ? '}' : ']');
    return true;
}

static bool try_literal_block(Buffer *out, String text, size_t indent) {
    if (!string_contains(text, STRING("\n")) || has_escapes(text, true) ||
        ascii_is_space(text.bytes[0]) || string_ends_with(text, STRING("\n\n")) ||
        string_contains(text, STRING(" \n")) || string_ends_with(text, STRING(" ")))
        return false;
    bool ends_line = string_ends_with(text, STRING("\n"));
    buffer_add_text(out, ends_line ? "|" : "|-");
    String rest = string_slice(text, 0, text.length - ends_line), line;
    while (string_next_piece(&rest, '\n', &line)) {
        buffer_add_byte(out, '\n');
        buffer_add_repeated(out, ' ', line.length > 0 ? indent : 0);
        buffer_add(out, line);
    }
    return true;
}

/* Finishes the current line with `value`, unless it needs lines of its own. */
static bool try_inline(Buffer *out, const Value *value, size_t indent, size_t column) {
    if (is_container(value)) {
        if (!try_flow(out, value, column < LINE_WIDTH ? LINE_WIDTH - column : 0))
            return false;
    } else if (value->kind != VALUE_STRING || !try_literal_block(out, value->text, indent)) {
        write_scalar(out, value, false);
    }
    buffer_add_byte(out, '\n');
    return true;
}

static void write_key(Buffer *out, String key, size_t indent) {
    bool is_long = key.length > LONGEST_SIMPLE_KEY;
    buffer_add_text(out, is_long ? "? " : "");
    write_string(out, key, false);
    if (is_long) {
        buffer_add_byte(out, '\n');
        buffer_add_repeated(out, ' ', indent);
    }
    buffer_add_text(out, ": ");
}

/* The first line's indentation is already written. */
static void write_block(Buffer *out, const Value *value, size_t indent) {
    for (size_t i = 0; i < value->count; i++) {
        buffer_add_repeated(out, ' ', i > 0 ? indent : 0);
        size_t start = out->length;
        if (value->kind == VALUE_OBJECT)
            write_key(out, value->members[i].key, indent);
        else
            buffer_add_text(out, "- ");
        if (try_inline(out, value_child(value, i), indent + 2, indent + out->length - start))
            continue;
        if (value->kind == VALUE_OBJECT) {
            out->bytes[out->length - 1] = '\n';
            buffer_add_repeated(out, ' ', indent + 2);
        }
        write_block(out, value_child(value, i), indent + 2);
    }
}

String yaml_encode(Arena *arena, const Value *value) {
    Buffer out = {.arena = arena};
    if (value_count(value) > 0)
        write_block(&out, value, 0);
    else
        try_inline(&out, value ? value : value_null(), 2, 0);
    return buffer_string(&out);
}
