#include "lang/lua_source.h"

/* The offset past the [==[ ... ]==] that opens at `at`, or `at` if none does. */
static size_t skip_long_bracket(String script, size_t at) {
    if (string_byte_at(script, at) != '[')
        return at;
    size_t level = 0;
    while (string_byte_at(script, at + 1 + level) == '=')
        level++;
    if (string_byte_at(script, at + 1 + level) != '[')
        return at;
    for (size_t end = at + level + 2; end < script.length; end++) {
        size_t equals = 0;
        while (script.bytes[end] == ']' && string_byte_at(script, end + 1 + equals) == '=')
            equals++;
        if (script.bytes[end] == ']' && equals == level &&
            string_byte_at(script, end + 1 + level) == ']')
            return end + level + 2;
    }
    return script.length;
}

/* The offset past the comment or long string at `at`, else past that one byte. */
static size_t skip_verbatim(String script, size_t at) {
    bool is_comment = script.bytes[at] == '-' && string_byte_at(script, at + 1) == '-';
    size_t start = is_comment ? at + 2 : at;
    size_t end = skip_long_bracket(script, start);
    if (end > start)
        return end;
    end = is_comment ? string_find_byte(script, '\n', start) : at + 1;
    return end == NOT_FOUND ? script.length : end;
}

/* \x, \u and \z are LuaJIT's own, and nobody writes them to mean a letter. */
static bool is_escapable(char byte) {
    return ascii_is_digit(byte) || ascii_is_one_of(byte, "abfnrtvxuz\\\"'\r\n");
}

/* Copies the quoted string that opens at `at`, and returns the offset past it. */
static size_t copy_quoted(Buffer *out, String script, size_t at) {
    char quote = script.bytes[at];
    buffer_add_byte(out, quote);
    while (++at < script.length) {
        bool is_escape = script.bytes[at] == '\\' && at + 1 < script.length;
        at += is_escape;
        if (is_escape && is_escapable(script.bytes[at]))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, script.bytes[at]);
        if (!is_escape && script.bytes[at] == quote)
            return at + 1;
    }
    return at;
}

/* Copies the `..` or `...` at `at`, and returns the offset past it. */
static size_t copy_dots(Buffer *out, String script, size_t at) {
    bool is_vararg = string_byte_at(script, at + 2) == '.';
    buffer_add_text(out, is_vararg ? "..." : ".. " LUA_JOINER " ..");
    return at + 2 + is_vararg;
}

String lua_prepare_source(Arena *arena, String script) {
    Buffer out = {.arena = arena};
    for (size_t at = 0; at < script.length;) {
        if (script.bytes[at] == '"' || script.bytes[at] == '\'') {
            at = copy_quoted(&out, script, at);
        } else if (script.bytes[at] == '.' && string_byte_at(script, at + 1) == '.') {
            at = copy_dots(&out, script, at);
        } else {
            size_t end = skip_verbatim(script, at);
            buffer_add(&out, string_slice(script, at, end));
            at = end;
        }
    }
    return buffer_string(&out);
}
