/* A form-encoded body as the mapping that a template's `form` would spell it with. */
#include "base/encoding.h"
#include "model/records/message.h"
#include "report/show/views.h"

/* Members are found by a linear search, so a body with more fields stays text. */
#define FIELD_LIMIT 10000
#define KEY_DEPTH_LIMIT 32

/* `a[b][]` gives a, b and an empty key. A name that is not of that form is one key. */
static StringList split_name(Arena *arena, String name) {
    StringList keys = {0}, whole = {0};
    LIST_PUSH(arena, &whole, name);
    size_t at = string_find_byte(name, '[', 1);
    LIST_PUSH(arena, &keys, string_slice(name, 0, at));
    while (at < name.length) {
        size_t end = string_find_byte(name, ']', at);
        if (name.bytes[at] != '[' || end == NOT_FOUND || keys.count >= KEY_DEPTH_LIMIT)
            return whole;
        LIST_PUSH(arena, &keys, string_slice(name, at + 1, end));
        at = end + 1;
    }
    return keys;
}

static bool is_index(String key, const Value *array, size_t *index) {
    uint64_t number = value_count(array);
    bool fits = key.length == 0 || (string_to_uint64(key, &number) && number <= value_count(array));
    *index = (size_t)number;
    return fits;
}

/* Returns `old`, which was made here, with `text` put where `keys` lead. Where they cannot lead
 * into it, as for a repeated name, both are kept in a list. */
static Value *insert(Arena *arena, Value *old, const String *keys, size_t count, String text) {
    size_t index = 0;
    if (!old && count == 0)
        return value_string(arena, text);
    if (!old)
        old = is_index(*keys, NULL, &index) ? value_array(arena) : value_object(arena);
    if (count > 0 && value_is(old, VALUE_OBJECT)) {
        Value *child = (Value *)value_lookup(old, *keys);
        value_set(arena, old, *keys, insert(arena, child, keys + 1, count - 1, text));
        return old;
    }
    if (count > 0 && value_is(old, VALUE_ARRAY) && is_index(*keys, old, &index)) {
        Value *child = insert(arena, (Value *)value_at(old, index), keys + 1, count - 1, text);
        if (index == old->count)
            value_push(arena, old, child);
        old->items[index] = child;
        return old;
    }
    Value *list = value_is(old, VALUE_ARRAY) ? old : value_array(arena);
    if (list != old)
        value_push(arena, list, old);
    value_push(arena, list, insert(arena, NULL, keys, count, text));
    return list;
}

const Value *message_form_fields(Arena *arena, const MessageRecord *message) {
    if (!message || !media_type_is_form(value_as_string(message_header(message, "Content-Type"))) ||
        !value_is(message->body, VALUE_STRING))
        return NULL;
    Value *fields = value_object(arena);
    size_t count = 0;
    for (String rest = message_body(arena, message), field;
         string_next_piece(&rest, '&', &field);) {
        String name, text;
        if (!string_cut(field, '=', &name, &text) || ++count > FIELD_LIMIT)
            return NULL;
        StringList keys = split_name(arena, percent_decode(arena, name, true));
        insert(arena, fields, keys.items, keys.count, percent_decode(arena, text, true));
    }
    return fields;
}
