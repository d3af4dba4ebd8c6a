#include "data/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "data/json.h"
#include "data/number.h"

/* Up to this many members, searching an object beats indexing it. */
enum { SMALL_OBJECT = 32 };

const Value *value_null(void) {
    static const Value null = {.kind = VALUE_NULL};
    return &null;
}

const Value *value_boolean(bool boolean) {
    static const Value booleans[] = {{.kind = VALUE_BOOLEAN},
                                     {.kind = VALUE_BOOLEAN, .boolean = true}};
    return &booleans[boolean];
}

static Value *create(Arena *arena, ValueKind kind, String text) {
    Value *value = arena_alloc_raw(arena, sizeof(Value));
    *value = (Value){.kind = kind, .text = text};
    return value;
}

Value *value_string(Arena *arena, String text) {
    return create(arena, VALUE_STRING, text.bytes ? text : STRING(""));
}

Value *value_text(Arena *arena, const char *text) {
    return text ? value_string(arena, string_of(text)) : NULL;
}

Value *value_number(Arena *arena, String text) {
    return create(arena, VALUE_NUMBER, text);
}

Value *value_integer(Arena *arena, int64_t number) {
    enum { LONGEST = sizeof "-9223372036854775808" };
    Buffer text = {arena, arena_alloc_raw(arena, LONGEST), 0, LONGEST};
    buffer_add_integer(&text, number);
    return value_number(arena, buffer_string(&text));
}

Value *value_unsigned(Arena *arena, uint64_t number) {
    return value_number(arena, string_format(arena, "%" PRIu64, number));
}

Value *value_double(Arena *arena, double number) {
    return isfinite(number) ? value_number(arena, number_from_double(arena, number))
                            : create(arena, VALUE_NULL, (String){0});
}

Value *value_array(Arena *arena) {
    return create(arena, VALUE_ARRAY, (String){0});
}

Value *value_object(Arena *arena) {
    return create(arena, VALUE_OBJECT, (String){0});
}

Value *value_names(Arena *arena, const NameList *names) {
    Value *array = value_array(arena);
    for (size_t i = 0; i < names->count; i++)
        value_push(arena, array, value_text(arena, names->items[i]));
    return array;
}

static void make_room(Arena *arena, Value *container, size_t item_size) {
    if (container->count < container->capacity)
        return;
    size_t capacity = container->count < 4 ? 4 : container->count * 2;
    container->items =
        arena_grow(arena, container->items, container->count * item_size, capacity * item_size);
    container->capacity = (uint32_t)capacity;
}

void value_push(Arena *arena, Value *array, const Value *item) {
    make_room(arena, array, sizeof(const Value *));
    array->items[array->count++] = item ? item : value_null();
}

void value_add_member(Arena *arena, Value *object, String key, const Value *value) {
    if (!value)
        return;
    make_room(arena, object, sizeof(Member));
    object->members[object->count++] = (Member){.key = key, .value = value};
}

void value_add(Arena *arena, Value *object, const char *key, const Value *value) {
    if (value)
        value_add_member(arena, object, string_of(key), value);
}

void value_add_integer(Arena *arena, Value *object, const char *key, int64_t number) {
    value_add(arena, object, key, value_integer(arena, number));
}

void value_add_text(Arena *arena, Value *object, const char *key, const char *text) {
    if (text && text[0] != '\0')
        value_add(arena, object, key, value_text(arena, text));
}

void value_add_string(Arena *arena, Value *object, const char *key, String text) {
    if (text.length > 0)
        value_add(arena, object, key, value_string(arena, text));
}

void value_add_count(Arena *arena, Value *object, const char *key, int64_t count) {
    if (count != 0)
        value_add_integer(arena, object, key, count);
}

void value_add_names(Arena *arena, Value *object, const char *key, const NameList *names) {
    if (names->count > 0)
        value_add(arena, object, key, value_names(arena, names));
}

void value_add_filled(Arena *arena, Value *object, const char *key, const Value *value) {
    value_add(arena, object, key, value_is_empty(value) ? NULL : value);
}

void value_add_flag(Arena *arena, Value *object, const char *key, bool flag) {
    if (flag)
        value_add(arena, object, key, value_boolean(true));
}

void value_set(Arena *arena, Value *object, String key, const Value *value) {
    const Member *found = value_member(object, key);
    if (!found) {
        value_add_member(arena, object, key, value);
        return;
    }
    size_t index = (size_t)(found - object->members);
    if (value)
        object->members[index].value = value;
    else
        memmove(&object->members[index], found + 1, (--object->count - index) * sizeof(Member));
}

Value *value_copy_shallow(Arena *arena, const Value *value) {
    if (!value)
        return NULL;
    Value *copy = arena_duplicate(arena, value, sizeof *value);
    if (value->kind == VALUE_ARRAY || value->kind == VALUE_OBJECT) {
        size_t item_size = value->kind == VALUE_ARRAY ? sizeof(const Value *) : sizeof(Member);
        copy->items = arena_duplicate(arena, value->items, value->count * item_size);
        copy->capacity = (uint32_t)value->count;
    }
    return copy;
}

Value *value_object_from(Arena *arena, const Value *object) {
    return value_is(object, VALUE_OBJECT) ? value_copy_shallow(arena, object) : value_object(arena);
}

void value_set_child(Value *container, size_t index, const Value *child) {
    if (container->kind == VALUE_ARRAY)
        container->items[index] = child;
    else
        container->members[index].value = child;
}

void value_replace_child(Arena *arena, const Value *container, Value **copy, size_t index,
                         const Value *child) {
    if (child == value_child(container, index))
        return;
    if (!*copy)
        *copy = value_copy_shallow(arena, container);
    value_set_child(*copy, index, child);
}

Value *value_copy(Arena *arena, const Value *value) {
    Value *copy = value_copy_shallow(arena, value);
    if (!copy)
        return NULL;
    copy->spelling = text_copy(arena, copy->spelling);
    if (value_has_text(copy))
        copy->text = string_copy(arena, copy->text);
    for (size_t i = 0; i < value_count(copy); i++) {
        if (copy->kind == VALUE_ARRAY) {
            copy->items[i] = value_copy(arena, copy->items[i]);
        } else {
            copy->members[i].key = string_copy(arena, copy->members[i].key);
            copy->members[i].value = value_copy(arena, copy->members[i].value);
        }
    }
    return copy;
}

static int compare_members(const void *a, const void *b) {
    return string_compare(((const Member *)a)->key, ((const Member *)b)->key);
}

void value_sort_members(Value *object) {
    if (value_is(object, VALUE_OBJECT) && object->count > 1)
        qsort(object->members, object->count, sizeof(Member), compare_members);
}

bool value_is_empty(const Value *value) {
    if (value_is(value, VALUE_STRING))
        return value->text.length == 0;
    return !value_is(value, VALUE_BOOLEAN) && !value_is(value, VALUE_NUMBER) &&
           value_count(value) == 0;
}

const Member *value_member(const Value *object, String key) {
    VALUE_EACH_MEMBER (member, object)
        if (string_equal(member->key, key))
            return member;
    return NULL;
}

const Value *value_lookup(const Value *object, String key) {
    const Member *member = value_member(object, key);
    return member ? member->value : NULL;
}

const Value *value_at(const Value *array, size_t index) {
    return value_is(array, VALUE_ARRAY) && index < array->count ? array->items[index] : NULL;
}

String value_as_string(const Value *value) {
    return value_is(value, VALUE_STRING) ? value->text : STRING("");
}

int64_t value_as_integer(const Value *value, int64_t fallback) {
    int64_t number;
    return value_is(value, VALUE_NUMBER) && number_to_int64(value->text, &number) ? number
                                                                                  : fallback;
}

bool value_is_text(const Value *value, const char *text) {
    return value_is(value, VALUE_STRING) && string_is(value->text, text);
}

String value_spelling(const Value *value) {
    if (value && value->spelling)
        return string_of(value->spelling);
    if (value_is(value, VALUE_BOOLEAN))
        return string_of(value->boolean ? "true" : "false");
    if (value_is(value, VALUE_NULL))
        return STRING("null");
    return value_is(value, VALUE_NUMBER) ? value->text : value_as_string(value);
}

String value_to_text(Arena *arena, const Value *value) {
    if (value_is_unset(value))
        return STRING("");
    if (value->kind == VALUE_STRING)
        return value->text;
    if (value->kind == VALUE_NUMBER) {
        bool is_plain = number_is_decimal(value->text);
        return is_plain ? value->text : number_normalize(arena, value->text);
    }
    Buffer out = {.arena = arena};
    json_write(&out, value, JSON_SORTED);
    return buffer_string(&out);
}

static bool members_equal(const Value *a, const Value *b) {
    Arena *scratch = a->count > SMALL_OBJECT ? arena_create() : NULL;
    Map index = {0};
    for (size_t i = 0; scratch && i < b->count; i++)
        map_put(scratch, &index, b->members[i].key, b->members[i].value);
    bool equal = true;
    for (size_t i = 0; equal && i < a->count; i++) {
        String key = a->members[i].key;
        const Value *other = b->members[i].value;
        if (!string_equal(key, b->members[i].key))
            other = scratch ? map_get(&index, key) : value_lookup(b, key);
        equal = value_equal(a->members[i].value, other);
    }
    arena_destroy(scratch);
    return equal;
}

const char *value_printable(Arena *arena, const Value *value) {
    return string_printable(arena, value_to_text(arena, value));
}

bool value_equal(const Value *a, const Value *b) {
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || value_count(a) != value_count(b))
        return false;
    switch (a->kind) {
    case VALUE_NULL:
        return true;
    case VALUE_BOOLEAN:
        return a->boolean == b->boolean;
    case VALUE_NUMBER:
        return number_compare(a->text, b->text) == 0;
    case VALUE_STRING:
        return string_equal(a->text, b->text);
    case VALUE_ARRAY:
        for (size_t i = 0; i < a->count; i++)
            if (!value_equal(a->items[i], b->items[i]))
                return false;
        return true;
    case VALUE_OBJECT:
        return members_equal(a, b);
    }
    return false;
}

bool value_has_item(const Value *array, const Value *item) {
    VALUE_EACH_ITEM (each, array)
        if (value_equal(each, item))
            return true;
    return false;
}

bool value_holds_text(Arena *arena, const Value *value, String text) {
    for (size_t i = 0; i < value_count(value); i++)
        if (value_holds_text(arena, value_child(value, i), text))
            return true;
    return value && value_count(value) == 0 && string_equal(value_to_text(arena, value), text);
}

const char *value_kind_name(ValueKind kind) {
    static const char *const names[] = {"null", "boolean", "number", "string", "array", "object"};
    return names[kind];
}

const char *value_describe(const Value *value) {
    static const char *const names[] = {"nothing",  "a boolean", "a number",
                                        "a string", "a list",    "a mapping"};
    return names[value ? value->kind : VALUE_NULL];
}

Location member_location(const Member *member) {
    Location location = member->value->location;
    return member->line > 0 ? (Location){location.source, member->line, member->column} : location;
}
