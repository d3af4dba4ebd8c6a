#include "base/string.h"

#include "base/buffer.h"

int ascii_hex_value(char c) {
    if (ascii_is_digit(c))
        return c - '0';
    c = ascii_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool string_equal_fold(String a, String b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (ascii_lower(a.bytes[i]) != ascii_lower(b.bytes[i]))
            return false;
    return true;
}

bool string_is_fold(String string, const char *text) {
    return string_equal_fold(string, string_of(text));
}

bool string_is_word(String string, const char *punctuation) {
    for (size_t i = 0; i < string.length; i++)
        if (!ascii_is_word(string.bytes[i], punctuation))
            return false;
    return string.length > 0;
}

bool string_is_among(String string, const char *const *choices) {
    while (*choices && !string_is(string, *choices))
        choices++;
    return *choices != NULL;
}

int string_compare(String a, String b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared > 0 ? memcmp(a.bytes, b.bytes, shared) : 0;
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

bool string_starts_with(String string, String prefix) {
    return string_equal(string_slice(string, 0, prefix.length), prefix);
}

bool string_ends_with(String string, String suffix) {
    return string.length >= suffix.length &&
           string_equal(string_slice(string, string.length - suffix.length, NOT_FOUND), suffix);
}

bool string_contains(String string, String part) {
    return string_find(string, part, 0) != NOT_FOUND;
}

bool string_contains_fold(String string, String part) {
    for (size_t i = 0; i + part.length <= string.length; i++)
        if (string_equal_fold(string_slice(string, i, i + part.length), part))
            return true;
    return false;
}

size_t string_find(String string, String part, size_t from) {
    if (from > string.length || part.length > string.length - from)
        return NOT_FOUND;
    if (part.length == 0)
        return from;
    const char *found = memmem(string.bytes + from, string.length - from, part.bytes, part.length);
    return found ? (size_t)(found - string.bytes) : NOT_FOUND;
}

size_t string_find_byte(String string, char byte, size_t from) {
    if (from >= string.length)
        return NOT_FOUND;
    const char *found = memchr(string.bytes + from, byte, string.length - from);
    return found ? (size_t)(found - string.bytes) : NOT_FOUND;
}

size_t string_find_last_byte(String string, char byte) {
    const char *found = string.length > 0 ? memrchr(string.bytes, byte, string.length) : NULL;
    return found ? (size_t)(found - string.bytes) : NOT_FOUND;
}

String string_slice(String string, size_t start, size_t end) {
    if (!string.bytes)
        return STRING("");
    if (end > string.length)
        end = string.length;
    if (start > end)
        start = end;
    return (String){string.bytes + start, end - start};
}

String string_trim(String string) {
    size_t start = 0, end = string.length;
    while (start < end && ascii_is_space(string.bytes[start]))
        start++;
    while (end > start && ascii_is_space(string.bytes[end - 1]))
        end--;
    return string_slice(string, start, end);
}

bool string_cut(String string, char separator, String *before, String *after) {
    size_t at = string_find_byte(string, separator, 0);
    *before = string_slice(string, 0, at);
    *after = string_slice(string, at == NOT_FOUND ? at : at + 1, NOT_FOUND);
    return at != NOT_FOUND;
}

bool string_next_piece(String *rest, char separator, String *piece) {
    if (!rest->bytes)
        return false;
    if (!string_cut(*rest, separator, piece, rest))
        *rest = (String){0};
    return true;
}

static bool read_digits(String digits, uint64_t *number) {
    uint64_t total = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = (unsigned)(digits.bytes[i] - '0');
        if (digit > 9 || total > (UINT64_MAX - digit) / 10)
            return false;
        total = total * 10 + digit;
    }
    if (digits.length > 0)
        *number = total;
    return digits.length > 0;
}

bool string_to_uint64(String string, uint64_t *number) {
    bool has_sign = string_starts_with(string, STRING("+"));
    return read_digits(string_slice(string, has_sign, NOT_FOUND), number);
}

bool string_to_int64(String string, int64_t *number) {
    bool negative = string_starts_with(string, STRING("-"));
    uint64_t magnitude = 0;
    bool read = negative ? read_digits(string_slice(string, 1, NOT_FOUND), &magnitude)
                         : string_to_uint64(string, &magnitude);
    if (!read || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *number = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

/* FNV-1a, with the high half folded in because its low bits alone mix poorly. */
uint64_t string_hash(String string) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < string.length; i++)
        hash = (hash ^ (unsigned char)string.bytes[i]) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

String string_concat(Arena *arena, String a, String b) {
    char *bytes = arena_alloc_raw(arena, a.length + b.length + 1);
    if (a.length > 0)
        memcpy(bytes, a.bytes, a.length);
    if (b.length > 0)
        memcpy(bytes + a.length, b.bytes, b.length);
    bytes[a.length + b.length] = '\0';
    return (String){bytes, a.length + b.length};
}

String string_copy(Arena *arena, String string) {
    return string_concat(arena, string, STRING(""));
}

static String map_bytes(Arena *arena, String string, char (*convert)(char)) {
    char *bytes = arena_alloc(arena, string.length + 1);
    for (size_t i = 0; i < string.length; i++)
        bytes[i] = convert(string.bytes[i]);
    return (String){bytes, string.length};
}

String string_lower(Arena *arena, String string) {
    return map_bytes(arena, string, ascii_lower);
}

String string_upper(Arena *arena, String string) {
    return map_bytes(arena, string, ascii_upper);
}

String string_repeat(Arena *arena, String piece, size_t times) {
    Buffer out = {.arena = arena};
    if (piece.length == 1)
        buffer_add_repeated(&out, piece.bytes[0], times);
    for (size_t i = 0; piece.length > 1 && i < times; i++)
        buffer_add(&out, piece);
    return buffer_string(&out);
}

String string_replace(Arena *arena, String string, String old, String replacement) {
    Buffer out = {.arena = arena};
    size_t done = 0, at;
    while (old.length > 0 && (at = string_find(string, old, done)) != NOT_FOUND) {
        buffer_add(&out, string_slice(string, done, at));
        buffer_add(&out, replacement);
        done = at + old.length;
    }
    buffer_add(&out, string_slice(string, done, NOT_FOUND));
    return buffer_string(&out);
}

String string_format(Arena *arena, const char *format, ...) {
    Buffer out = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&out, format, arguments);
    va_end(arguments);
    return buffer_string(&out);
}

const char *string_to_text(Arena *arena, String string) {
    return string_copy(arena, string).bytes;
}

const char *string_quote(Arena *arena, String string) {
    Buffer out = {.arena = arena};
    buffer_add_quoted(&out, string);
    return buffer_text(&out);
}

const char *string_printable(Arena *arena, String string) {
    Buffer out = {.arena = arena};
    buffer_add_printable(&out, string);
    return buffer_text(&out);
}

bool text_equal(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

const char *text_copy(Arena *arena, const char *text) {
    return text ? string_to_text(arena, string_of(text)) : NULL;
}

const char *text_quote(Arena *arena, const char *text) {
    return string_quote(arena, string_of(text));
}

const char *text_printable(Arena *arena, const char *text) {
    return string_printable(arena, string_of(text));
}

const char *text_slug(Arena *arena, const char *text, const char *punctuation) {
    Buffer slug = {.arena = arena};
    for (bool in_gap = false; *text; text++) {
        bool is_kept = ascii_is_word(*text, punctuation);
        char byte = is_kept ? *text : '-';
        if ((is_kept || !in_gap) && (slug.length > 0 || byte != '-'))
            buffer_add_byte(&slug, byte);
        in_gap = !is_kept;
    }
    while (slug.length > 0 && slug.bytes[slug.length - 1] == '-')
        slug.length--;
    return buffer_text(&slug);
}

const char *text_format_list(Arena *arena, const char *format, va_list arguments) {
    Buffer out = {.arena = arena};
    buffer_format_list(&out, format, arguments);
    return buffer_text(&out);
}

const char *text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}
