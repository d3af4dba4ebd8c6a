#include "openapi/schema/repairs.h"

#include "data/number.h"

String repair_pattern(Arena *arena, String pattern) {
    size_t close = string_find_last_byte(pattern, '/');
    if (!string_starts_with(pattern, STRING("/")) || close == 0)
        return pattern;
    String inner = string_slice(pattern, 1, close);
    String flags = string_slice(pattern, close + 1, NOT_FOUND);
    bool anchored = string_starts_with(inner, STRING("^")) || string_ends_with(inner, STRING("$"));
    for (size_t i = 0; i < flags.length; i++)
        anchored &= flags.bytes[i] && strchr("gimsu", flags.bytes[i]);
    if (!anchored)
        return pattern;
    return string_contains(flags, STRING("i")) ? string_concat(arena, STRING("(?i)"), inner)
                                               : inner;
}

static const Value *retype(Arena *arena, const Value *member, unsigned types) {
    if (member->kind == VALUE_NULL || (types & schema_type_of(member)))
        return member;
    if ((types & SCHEMA_STRING) && (member->kind == VALUE_NUMBER || member->kind == VALUE_BOOLEAN))
        return value_string(arena, value_spelling(member));
    String text = value_as_string(member);
    if ((types & SCHEMA_INTEGER) && number_is_valid(text))
        return value_number(arena, text);
    if ((types & SCHEMA_BOOLEAN) && (string_is(text, "true") || string_is(text, "false")))
        return value_boolean(string_is(text, "true"));
    return member;
}

static void move_to_items(Schema *schema) {
    Schema *items = schema_store_blank(schema->store);
    items->enumeration = schema->enumeration;
    items->reference = schema->items;
    items->combines = schema->items != NULL;
    schema->items = items;
    schema->enumeration = NULL;
}

static bool has_member_of_type(const Schema *schema) {
    VALUE_EACH_ITEM (member, schema->enumeration)
        if (member->kind == VALUE_NULL || (schema->types & schema_type_of(member)))
            return true;
    return false;
}

void repair_enumeration(Schema *schema) {
    if (value_count(schema->enumeration) == 0) {
        schema->enumeration = NULL;
        return;
    }
    if (schema->types == SCHEMA_ARRAY && value_is(value_at(schema->enumeration, 0), VALUE_STRING)) {
        move_to_items(schema);
        return;
    }
    Arena *arena = schema->store->arena;
    Value *repaired = NULL;
    for (size_t i = 0; i < schema->enumeration->count; i++) {
        const Value *member = retype(arena, schema->enumeration->items[i], schema->types);
        if (member == schema->enumeration->items[i])
            continue;
        repaired = repaired ? repaired : value_copy_shallow(arena, schema->enumeration);
        repaired->items[i] = member;
    }
    if (repaired)
        schema->enumeration = repaired;
    if (!has_member_of_type(schema))
        schema->enumeration = NULL;
}
