/* json_path_modifier.c: the @name parts of a path. */
#include "base/map.h"
#include "data/json.h"
#include "data/json_path_tree.h"

#define MODIFIER(name)                                                                             \
    static const Value *name(Arena *arena __attribute__((unused)), const Value *value,             \
                             const Value *argument __attribute__((unused)))

MODIFIER(keep) {
    return value;
}

MODIFIER(reverse) {
    if (value_count(value) == 0)
        return value;
    Value *reversed = value_copy_shallow(arena, value);
    for (size_t from = 0, to = value->count - 1; from < value->count; from++, to--) {
        if (value->kind == VALUE_ARRAY)
            reversed->items[to] = value->items[from];
        else
            reversed->members[to] = value->members[from];
    }
    return reversed;
}

/* Whatever has no key gets a null. */
MODIFIER(keys) {
    Value *names = value_array(arena);
    VALUE_EACH_MEMBER (member, value)
        value_push(arena, names, value_string(arena, member->key));
    size_t keyless = value->kind == VALUE_ARRAY ? value->count : value->kind != VALUE_OBJECT;
    while (keyless-- > 0)
        value_push(arena, names, value_null());
    return names;
}

MODIFIER(values) {
    if (value->kind == VALUE_ARRAY)
        return value;
    Value *list = value_array(arena);
    VALUE_EACH_MEMBER (member, value)
        value_push(arena, list, member->value);
    if (value->kind != VALUE_OBJECT)
        value_push(arena, list, value);
    return list;
}

static void flatten_into(Arena *arena, Value *flat, const Value *array, size_t levels) {
    VALUE_EACH_ITEM (element, array) {
        if (element->kind == VALUE_ARRAY && levels > 0)
            flatten_into(arena, flat, element, levels - 1);
        else
            value_push(arena, flat, element);
    }
}

MODIFIER(flatten) {
    if (value->kind != VALUE_ARRAY)
        return value;
    Value *flat = value_array(arena);
    flatten_into(arena, flat, value, value_is_true(value_get(argument, "deep")) ? SIZE_MAX : 1);
    return flat;
}

/* Merges an array of objects. The last of a key wins, unless {"preserve": true} keeps them all. */
MODIFIER(join) {
    if (value->kind != VALUE_ARRAY)
        return value;
    bool preserve = value_is_true(value_get(argument, "preserve"));
    Value *joined = value_object(arena);
    Map latest = {0};
    VALUE_EACH_ITEM (element, value) {
        VALUE_EACH_MEMBER (member, element) {
            if (preserve)
                value_add_member(arena, joined, member->key, member->value);
            else
                map_put(arena, &latest, member->key, member->value);
        }
    }
    MAP_EACH (entry, &latest)
        value_add_member(arena, joined, entry->key, entry->value);
    return joined;
}

/* Turns an object of arrays into an array of objects. */
MODIFIER(group) {
    if (value->kind != VALUE_OBJECT)
        return NULL;
    LIST(Value *) rows = {0};
    Value *table = value_array(arena);
    VALUE_EACH_MEMBER (column, value) {
        size_t row = 0;
        VALUE_EACH_ITEM (cell, column->value) {
            if (row == rows.count) {
                LIST_PUSH(arena, &rows, value_object(arena));
                value_push(arena, table, rows.items[row]);
            }
            value_add_member(arena, rows.items[row++], column->key, cell);
        }
    }
    return table;
}

MODIFIER(to_string) {
    return value_string(arena, json_encode(arena, value));
}

MODIFIER(from_string) {
    return value->kind == VALUE_STRING ? json_parse(arena, value->text, NULL) : value;
}

PathModifier *json_path_modifier(String name) {
    /* A value is already valid and has no layout, so three of them have nothing to do. */
    static const struct {
        const char *name;
        PathModifier *modifier;
    } modifiers[] = {
        {"this", keep},       {"valid", keep},  {"ugly", keep},       {"pretty", keep},
        {"reverse", reverse}, {"keys", keys},   {"values", values},   {"flatten", flatten},
        {"join", join},       {"group", group}, {"tostr", to_string}, {"fromstr", from_string},
    };
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (string_is(name, modifiers[i].name))
            return modifiers[i].modifier;
    return NULL;
}
