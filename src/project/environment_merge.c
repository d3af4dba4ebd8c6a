#include "project/environment_merge.h"

/* A mapping that is being merged. */
typedef struct {
    Value *object;
    Map places; /* key to its index in `object` */
} Merged;

/* The member of that key, which is added with a null value if it is new. */
static Member *merged_member(Arena *arena, Merged *merged, const Member *like) {
    size_t *place = map_get(&merged->places, like->key);
    if (!place) {
        place = arena_duplicate(arena, &merged->object->count, sizeof *place);
        map_put(arena, &merged->places, like->key, place);
        value_add_member(arena, merged->object, like->key, value_null());
        merged->object->members[*place] = *like;
    }
    return &merged->object->members[*place];
}

static Value *object_at(Arena *arena, const Value *like) {
    Value *object = value_object(arena);
    object->location = value_location(like);
    return object;
}

/* Merges the mappings that the blocks hold under `key`. */
static const Value *merge_by_key(Arena *arena, const BlockStack *blocks, String key,
                                 bool blank_counts) {
    Merged merged = {.object = value_object(arena)};
    LIST_EACH (const Value *const, block, blocks) {
        VALUE_EACH_MEMBER (member, value_lookup(*block, key)) {
            Member *current = merged_member(arena, &merged, member);
            if (!value_is_unset(member->value) && (blank_counts || !value_is_empty(member->value)))
                *current = *member;
        }
    }
    return merged.object;
}

static const Value *concatenate(Arena *arena, const BlockStack *blocks, String key) {
    Value *all = value_array(arena);
    LIST_EACH (const Value *const, block, blocks)
        VALUE_EACH_ITEM (item, value_lookup(*block, key))
            value_push(arena, all, item);
    return all;
}

const Value *environment_merge(Arena *arena, const BlockStack *blocks) {
    Merged merged = {.object = object_at(arena, blocks->items[blocks->count - 1])};
    LIST_EACH (const Value *const, block, blocks)
        VALUE_EACH_MEMBER (member, *block)
            if (!value_is_unset(member->value) && !value_is_text(member->value, ""))
                *merged_member(arena, &merged, member) = *member;

    for (size_t i = 0; i < merged.object->count; i++) {
        Member *member = &merged.object->members[i];
        String key = member->key;
        if (string_is(key, "headers") || string_is(key, "values") || string_is(key, "vars") ||
            string_is(key, "otherValues") || string_is(key, "fuzz"))
            member->value = merge_by_key(arena, blocks, key, true);
        else if (string_is(key, "settings"))
            member->value = merge_by_key(arena, blocks, key, false);
        else if (string_is(key, "overrides"))
            member->value = concatenate(arena, blocks, key);
    }
    return merged.object;
}

/* Finds the next ${name} at or after `*start`, and moves `*start` to its dollar sign. */
static bool next_variable(String text, size_t *start, String *name) {
    for (size_t at = *start; (at = string_find(text, STRING("${"), at)) != NOT_FOUND; at += 2) {
        size_t end = at + 2;
        while (end < text.length && (ascii_is_letter(text.bytes[end]) || text.bytes[end] == '_' ||
                                     (end > at + 2 && ascii_is_digit(text.bytes[end]))))
            end++;
        if (end > at + 2 && end < text.length && text.bytes[end] == '}') {
            *start = at;
            *name = string_slice(text, at + 2, end);
            return true;
        }
    }
    return false;
}

static size_t written_length(String name) {
    return name.length + strlen("${}");
}

/* Maps each variable that `value` mentions to the first string that does. */
static void note_mentions(Arena *arena, const Value *value, Map *names) {
    String name;
    for (size_t at = 0; next_variable(value_as_string(value), &at, &name);
         at += written_length(name))
        if (!map_get(names, name))
            map_put(arena, names, name, value);
    VALUE_EACH_ITEM (item, value)
        note_mentions(arena, item, names);
    VALUE_EACH_MEMBER (member, value)
        note_mentions(arena, member->value, names);
}

void environment_note_variables(Arena *arena, const Value *block, Map *names) {
    note_mentions(arena, block, names);
    VALUE_EACH_MEMBER (member, value_get(block, "vars"))
        map_put(arena, names, member->key, member->value);
}

static const Value *substitute_text(Arena *arena, const Value *value, const Map *variables) {
    Buffer out = {.arena = arena};
    String name;
    size_t done = 0;
    for (size_t at = 0; next_variable(value->text, &at, &name); at += written_length(name)) {
        const char *replacement = map_get(variables, name);
        if (!replacement)
            continue;
        buffer_add(&out, string_slice(value->text, done, at));
        buffer_add_text(&out, replacement);
        done = at + written_length(name);
    }
    if (done == 0)
        return value;
    buffer_add(&out, string_slice(value->text, done, NOT_FOUND));
    Value *filled = value_string(arena, buffer_string(&out));
    filled->location = value->location;
    return filled;
}

static const Value *substitute(Arena *arena, const Value *value, const Map *variables) {
    if (value->kind == VALUE_STRING)
        return substitute_text(arena, value, variables);
    Value *copy = NULL;
    for (size_t i = 0; i < value_count(value); i++)
        value_replace_child(arena, value, &copy, i,
                            substitute(arena, value_child(value, i), variables));
    return copy ? copy : value;
}

const Value *environment_substitute(Arena *arena, const Value *block, const Map *flags,
                                    Error *error) {
    Map variables = {0};
    VALUE_EACH_MEMBER (member, value_get(block, "vars"))
        map_put(arena, &variables, member->key,
                value_is_unset(member->value) || value_is(member->value, VALUE_OBJECT)
                    ? ""
                    : string_to_text(arena, value_spelling(member->value)));
    MAP_EACH (flag, flags)
        map_put(arena, &variables, flag->key, flag->value);

    Value *rest = value_copy_shallow(arena, block);
    value_set(arena, rest, STRING("vars"), NULL);
    const Value *filled = substitute(arena, rest, &variables);
    Map left = {0};
    note_mentions(arena, filled, &left);
    MAP_EACH (entry, &left) {
        const char *name = string_to_text(arena, entry->key);
        error_set(error, value_location(entry->value), "${%s} has no value", name);
        if (map_get(&variables, entry->key))
            error_hint(error, "it comes from a variable's value, and those are not expanded");
        else
            error_hint(error, "set it under vars, or with --var %s=VALUE", name);
    }
    return left.count ? NULL : filled;
}
