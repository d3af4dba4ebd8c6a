#include "data/json_patch.h"

#include "data/json.h"

/* The scanning functions run only on text that has parsed, so they need not check its syntax. */

static size_t skip_space(String text, size_t at) {
    while (at < text.length && ascii_is_space(text.bytes[at]))
        at++;
    return at;
}

static size_t skip_string(String text, size_t at) {
    for (at++; text.bytes[at] != '"'; at++)
        if (text.bytes[at] == '\\')
            at++;
    return at + 1;
}

static size_t skip_value(String text, size_t at) {
    size_t depth = 0;
    while (at < text.length) {
        char c = text.bytes[at];
        bool closes = c == '}' || c == ']';
        if (depth == 0 && (closes || c == ',' || ascii_is_space(c)))
            break;
        at = c == '"' ? skip_string(text, at) : at + 1;
        if (c == '{' || c == '[')
            depth++;
        else if (closes)
            depth--;
    }
    return at;
}

/* Where a member or element is, or where one would be appended. */
typedef struct {
    bool found;
    size_t index;        /* the entries before it */
    size_t start;        /* of its key, or of the element */
    size_t value, end;   /* of its value */
    size_t previous_end; /* of the entry before it; else just inside the bracket */
} Spot;

static bool key_is(Arena *arena, String quoted, String key) {
    if (string_find_byte(quoted, '\\', 0) == NOT_FOUND)
        return string_equal(string_slice(quoted, 1, quoted.length - 1), key);
    return string_equal(value_as_string(json_parse(arena, quoted, NULL)), key);
}

/* Looks in the container that opens at `open`. `index` serves an array. */
static Spot find_entry(Arena *arena, String text, size_t open, String key, size_t index) {
    bool object = text.bytes[open] == '{';
    Spot spot = {.previous_end = open + 1};
    size_t at = skip_space(text, open + 1);
    while (text.bytes[at] != '}' && text.bytes[at] != ']') {
        spot.start = spot.value = at;
        spot.found = spot.index == index;
        if (object) {
            size_t key_end = skip_string(text, at);
            spot.found = key_is(arena, string_slice(text, at, key_end), key);
            spot.value = skip_space(text, skip_space(text, key_end) + 1);
        }
        spot.end = skip_value(text, spot.value);
        if (spot.found)
            break;
        spot.index++;
        spot.previous_end = spot.end;
        at = skip_space(text, spot.end);
        if (text.bytes[at] == ',')
            at = skip_space(text, at + 1);
    }
    return spot;
}

static size_t parse_index(String key) {
    uint64_t index = 0;
    bool valid = key.length > 0 && ascii_is_digit(key.bytes[0]) && string_to_uint64(key, &index);
    return valid ? (size_t)index : NOT_FOUND;
}

static String splice(Arena *arena, String text, size_t start, size_t end, String insert) {
    Buffer out = {.arena = arena};
    buffer_reserve(&out, text.length + insert.length);
    buffer_add(&out, string_slice(text, 0, start));
    buffer_add(&out, insert);
    buffer_add(&out, string_slice(text, end, NOT_FOUND));
    return buffer_string(&out);
}

static String remove_entry(Arena *arena, String text, const Spot *spot) {
    size_t next = skip_space(text, spot->end);
    if (text.bytes[next] == ',')
        return splice(arena, text, spot->start, skip_space(text, next + 1), STRING(""));
    return splice(arena, text, spot->previous_end, spot->end, STRING(""));
}

static String append_entry(Arena *arena, String text, size_t open, String key, String value) {
    size_t last = skip_value(text, open) - 1;
    while (ascii_is_space(text.bytes[last - 1]))
        last--;
    Buffer entry = {.arena = arena};
    if (last > open + 1)
        buffer_add_byte(&entry, ',');
    if (text.bytes[open] == '{') {
        json_write_string(&entry, key, JSON_COMPACT);
        buffer_add_byte(&entry, ':');
    }
    buffer_add(&entry, value);
    return splice(arena, text, last, last, buffer_string(&entry));
}

StringList json_patch_path_keys(Arena *arena, String path) {
    StringList keys = {0};
    Buffer key = {.arena = arena};
    for (size_t at = 0; at <= path.length; at++) {
        if (at == path.length || path.bytes[at] == '.') {
            String finished = buffer_string(&key);
            LIST_PUSH(arena, &keys, finished);
            key = (Buffer){.arena = arena};
            continue;
        }
        if (path.bytes[at] == '\\' && at + 1 < path.length)
            at++;
        buffer_add_byte(&key, path.bytes[at]);
    }
    return keys;
}

const Value *json_patch_path_get(Arena *arena, const Value *root, String path) {
    StringList keys = json_patch_path_keys(arena, path);
    LIST_EACH (const String, key, &keys)
        root = value_is(root, VALUE_ARRAY) ? value_at(root, parse_index(*key))
                                           : value_lookup(root, *key);
    return root;
}

static bool edit_entry(Arena *arena, String *text, size_t open, String key, JsonPatchOp op,
                       String replacement) {
    bool object = text->bytes[open] == '{';
    size_t index = parse_index(key);
    Spot spot = find_entry(arena, *text, open, key, index);
    bool appends = object ? op == JSON_PATCH_ADD || (op == JSON_PATCH_SET && !spot.found)
                          : op == JSON_PATCH_ADD && !spot.found && index == spot.index;
    if (appends)
        *text = append_entry(arena, *text, open, key, replacement);
    else if (!spot.found)
        return false;
    else if (op == JSON_PATCH_REMOVE)
        *text = remove_entry(arena, *text, &spot);
    else if (op == JSON_PATCH_SET)
        *text = splice(arena, *text, spot.value, spot.end, replacement);
    else
        *text = splice(arena, *text, spot.start, spot.start,
                       string_concat(arena, replacement, STRING(",")));
    return true;
}

bool json_patch(Arena *arena, String *text, String path, JsonPatchOp op, String replacement,
                Error *error) {
    if (!json_parse(arena, *text, NULL))
        return error_fail(error, "the body is not JSON");
    StringList keys = json_patch_path_keys(arena, path);
    size_t open = skip_space(*text, 0);
    for (size_t i = 0; text->bytes[open] == '{' || text->bytes[open] == '['; i++) {
        String key = keys.items[i];
        if (i + 1 == keys.count) {
            if (edit_entry(arena, text, open, key, op, replacement))
                return true;
            break;
        }
        Spot spot = find_entry(arena, *text, open, key, parse_index(key));
        if (!spot.found)
            break;
        open = spot.value;
    }
    return error_fail(error, "the body has no %s", string_quote(error->arena, path));
}
