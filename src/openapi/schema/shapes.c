#include "openapi/schema/shapes.h"

#include "data/number.h"
#include "openapi/schema.h"

static const Value *as_flag(const Value *value) {
    String text = value_as_string(value);
    if (string_is_fold(text, "true") || string_is_fold(text, "false"))
        return value_boolean(string_is_fold(text, "true"));
    return value_is(value, VALUE_BOOLEAN) ? value : NULL;
}

static const Value *as_number(Arena *arena, const Value *value) {
    String text = string_trim(value_as_string(value));
    if (text.length && number_is_valid(text))
        return value_number(arena, text);
    return value->kind == VALUE_NUMBER ? value : NULL;
}

static bool is_schema(const Value *value) {
    return value->kind == VALUE_OBJECT || value->kind == VALUE_BOOLEAN;
}

/* `file` is Swagger's, and YAML reads a bare `null` as no text. */
static bool is_type_name(const Value *value) {
    String name = value_as_string(value);
    for (unsigned type = SCHEMA_NULL; type <= SCHEMA_OBJECT; type <<= 1)
        if (string_is_fold(name, schema_type_name((SchemaType)type)))
            return true;
    return value->kind == VALUE_NULL || string_is(name, "file") || string_is(name, "any");
}

static const Value *as_list_of(Arena *arena, const Value *value, bool (*fits)(const Value *)) {
    if (value->kind == VALUE_ARRAY)
        return value;
    if (!fits(value))
        return NULL;
    Value *list = value_array(arena);
    value_push(arena, list, value);
    return list;
}

static const Value *as_types(const Value *value) {
    VALUE_EACH_ITEM (item, value)
        if (!is_type_name(item))
            return NULL;
    return value->kind == VALUE_ARRAY || is_type_name(value) ? value : NULL;
}

const Value *keyword_in_shape(Arena *arena, const Value *value, KeywordShape shape) {
    const Value *number = NULL;
    switch (shape) {
    case KEYWORD_ANY:
        return value;
    case KEYWORD_FLAG:
        return as_flag(value);
    case KEYWORD_TEXT:
        return value->kind == VALUE_STRING ? value : NULL;
    case KEYWORD_NUMBER:
        return as_number(arena, value);
    case KEYWORD_DIVISOR:
        number = as_number(arena, value);
        return number && number_compare(number->text, STRING("0")) > 0 ? number : NULL;
    case KEYWORD_COUNT:
        number = as_number(arena, value);
        return number && number_is_whole(number->text) &&
                       number_compare(number->text, STRING("0")) >= 0
                   ? number
                   : NULL;
    case KEYWORD_NUMBER_OR_FLAG:
        return as_flag(value) ? as_flag(value) : as_number(arena, value);
    case KEYWORD_LIST:
        return value->kind == VALUE_ARRAY ? value : NULL;
    case KEYWORD_NAMES:
        return as_flag(value) ? NULL : as_list_of(arena, value, value_has_text);
    case KEYWORD_TYPES:
        return as_types(value);
    case KEYWORD_MAP:
        return value->kind == VALUE_OBJECT ? value : NULL;
    case KEYWORD_SCHEMA:
        return is_schema(value) ? value : as_flag(value);
    case KEYWORD_SCHEMAS:
        return as_list_of(arena, value, is_schema);
    case KEYWORD_SCHEMA_OR_SCHEMAS:
        return is_schema(value) || value->kind == VALUE_ARRAY ? value : NULL;
    }
    return NULL;
}

const char *keyword_shape_name(KeywordShape shape) {
    static const char *const names[] = {
        [KEYWORD_ANY] = "anything",
        [KEYWORD_FLAG] = "true or false",
        [KEYWORD_TEXT] = "text",
        [KEYWORD_NUMBER] = "a number",
        [KEYWORD_DIVISOR] = "a number above 0",
        [KEYWORD_COUNT] = "a whole number from 0 up",
        [KEYWORD_NUMBER_OR_FLAG] = "a number, true or false",
        [KEYWORD_LIST] = "a list",
        [KEYWORD_NAMES] = "a list of property names",
        [KEYWORD_TYPES] = "string, number, integer, boolean, array, object or null",
        [KEYWORD_MAP] = "a mapping",
        [KEYWORD_SCHEMA] = "a schema",
        [KEYWORD_SCHEMAS] = "a list of schemas",
        [KEYWORD_SCHEMA_OR_SCHEMAS] = "a schema",
    };
    return names[shape];
}

bool keyword_flag(const Value *value, bool fallback) {
    const Value *flag = as_flag(value);
    return flag ? flag->boolean : fallback;
}
