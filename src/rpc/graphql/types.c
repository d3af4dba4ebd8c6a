#include "rpc/graphql/types.h"

#include "data/json.h"
#include "names/words.h"
#include "rpc/document.h"

enum { WRAPPER_LIMIT = 16 };

static bool is_name(const Value *value) {
    String name = value_as_string(value);
    for (size_t i = 0; i < name.length; i++)
        if (!ascii_is_letter(name.bytes[i]) && name.bytes[i] != '_' &&
            !(i > 0 && ascii_is_digit(name.bytes[i])))
            return false;
    return name.length > 0;
}

static bool is_wrapper(const Value *reference) {
    return has_kind(reference, "NON_NULL") || has_kind(reference, "LIST");
}

static const Value *innermost(const Value *reference) {
    for (size_t i = 0; i < WRAPPER_LIMIT && is_wrapper(reference); i++)
        reference = value_get(reference, "ofType");
    return is_wrapper(reference) ? NULL : reference;
}

const Value *type_named(const Types *types, const Value *reference) {
    return map_get(&types->by_name, value_as_string(value_get(innermost(reference), "name")));
}

/* A name goes into documents and templates as it is. */
static bool check_name(const Value *named, Error *error) {
    const Value *name = value_get(named, "name");
    return is_name(name) || error_set(error, value_location(name), "%s is not a GraphQL name",
                                      string_quote(error->arena, value_as_string(name)));
}

static bool check_reference(const Types *types, const Value *reference, const Value *user,
                            Error *error) {
    const Value *name = value_get(innermost(reference), "name");
    return type_named(types, reference) ||
           error_set(error, value_location(name), "the type %s of %s is not defined",
                     string_quote(error->arena, value_as_string(name)),
                     name_of(error->arena, user));
}

static bool check_members(const Types *types, const Value *members, Error *error) {
    VALUE_EACH_ITEM (member, members)
        if (!check_name(member, error) ||
            !check_reference(types, value_get(member, "type"), member, error) ||
            !check_members(types, value_get(member, "args"), error))
            return false;
    return true;
}

bool types_index(Types *types, const Value *schema, Error *error) {
    VALUE_EACH_ITEM (type, value_get(schema, "types")) {
        if (!check_name(type, error))
            return false;
        map_put(types->arena, &types->by_name, value_get(type, "name")->text, type);
    }
    MAP_EACH (entry, &types->by_name) {
        const Value *type = entry->value;
        if (!check_members(types, value_get(type, "fields"), error) ||
            !check_members(types, value_get(type, "inputFields"), error))
            return false;
        VALUE_EACH_ITEM (member, value_get(type, "possibleTypes"))
            if (!check_reference(types, member, type, error))
                return false;
    }
    return true;
}

const char *name_of(Arena *arena, const Value *named) {
    return string_to_text(arena, value_as_string(value_get(named, "name")));
}

bool type_is_leaf(const Value *type) {
    return has_kind(type, "SCALAR") || has_kind(type, "ENUM");
}

const char *type_text(Arena *arena, const Value *reference) {
    if (!is_wrapper(reference))
        return name_of(arena, reference);
    const char *inner = type_text(arena, value_get(reference, "ofType"));
    return has_kind(reference, "LIST") ? text_format(arena, "[%s]", inner)
                                       : text_format(arena, "%s!", inner);
}

bool input_is_required(const Value *input) {
    return has_kind(value_get(input, "type"), "NON_NULL") &&
           value_is_unset(value_get(input, "defaultValue"));
}

static Value *parse_schema(Arena *arena, const char *text) {
    String json = string_replace(arena, string_of(text), STRING("'"), STRING("\""));
    return value_copy_shallow(arena, json_parse(arena, json, NULL));
}

/* A schema says nothing of a custom scalar but its name. That is enough to guess a value to send,
 * but not to find fault with an answer. */
static Value *scalar_schema(Arena *arena, const char *name, bool is_input) {
    static const struct {
        const char *name, *schema;
    } built_in[] = {{"Int", "{'type':'integer','format':'int32','minimum':-2147483648,"
                            "'maximum':2147483647}"},
                    {"Float", "{'type':'number'}"},
                    {"Boolean", "{'type':'boolean'}"},
                    {"String", "{'type':'string'}"},
                    {"ID", "{'type':'string','" EXTENSION_KIND "':''}"}},
      guesses[] = {
          {"datetime time timestamp timestamptz instant", "{'type':'string','format':'date-time'}"},
          {"date", "{'type':'string','format':'date'}"},
          {"uuid guid", "{'type':'string','format':'uuid'}"},
          {"id", "{'type':'string','" EXTENSION_KIND "':''}"},
          {"url uri", "{'type':'string','format':'uri'}"},
          {"email", "{'type':'string','format':'email'}"},
          {"json jsonb map object", "{'type':'object'}"},
          {"int integer long bigint", "{'type':'integer'}"},
          {"float decimal numeric", "{'type':'number'}"}};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (text_equal(name, built_in[i].name))
            return parse_schema(arena, built_in[i].schema);
    const char *words = words_of(arena, string_of(name));
    for (size_t i = 0; is_input && i < COUNT_OF(guesses); i++)
        if (words_use(words, guesses[i].name))
            return parse_schema(arena, guesses[i].schema);
    return parse_schema(arena, is_input ? "{'type':'string'}" : "{}");
}

static Value *named_schema(const Types *types, const Value *type, bool is_input) {
    Arena *arena = types->arena;
    const char *name = name_of(arena, type);
    if (has_kind(type, "SCALAR"))
        return scalar_schema(arena, name, is_input);
    return object_with(arena, "$ref",
                       value_text(arena, text_format(arena, "#/components/schemas/%s", name)));
}

static Value *or_null(Arena *arena, Value *schema) {
    const Value *type = value_get(schema, "type"), *null = value_text(arena, "null");
    Value *both = value_array(arena);
    value_push(arena, both, type ? type : schema);
    value_push(arena, both, type ? null : object_with(arena, "type", null));
    if (type)
        value_set(arena, schema, STRING("type"), both);
    return type || schema->count == 0 ? schema : object_with(arena, "anyOf", both);
}

static Value *schema_of(const Types *types, const Value *reference, bool is_input) {
    Arena *arena = types->arena;
    bool is_nullable = !has_kind(reference, "NON_NULL");
    if (!is_nullable)
        reference = value_get(reference, "ofType");
    Value *schema = object_with(arena, "type", value_text(arena, "array"));
    if (has_kind(reference, "LIST"))
        value_add(arena, schema, "items",
                  schema_of(types, value_get(reference, "ofType"), is_input));
    else
        schema = named_schema(types, type_named(types, reference), is_input);
    return is_nullable ? or_null(arena, schema) : schema;
}

Value *input_schema(const Types *types, const Value *input) {
    Value *schema = schema_of(types, value_get(input, "type"), true);
    value_add_string(types->arena, schema, "description",
                     value_as_string(value_get(input, "description")));
    return schema;
}

Value *output_schema(const Types *types, const Value *reference) {
    return schema_of(types, reference, false);
}

static Value *enum_schema(Arena *arena, const Value *type) {
    Value *schema = object_with(arena, "type", value_text(arena, "string"));
    Value *names = value_array(arena);
    VALUE_EACH_ITEM (member, value_get(type, "enumValues"))
        value_push(arena, names, value_text(arena, name_of(arena, member)));
    value_add_filled(arena, schema, "enum", names);
    return schema;
}

/* No field of an answer is required, since it has only those that were selected. */
static Value *object_schema(const Types *types, const Value *type) {
    Arena *arena = types->arena;
    Value *schema = object_with(arena, "type", value_text(arena, "object"));
    Value *properties = value_object(arena), *required = value_array(arena);
    VALUE_EACH_ITEM (field, value_get(type, "fields"))
        value_add(arena, properties, name_of(arena, field),
                  output_schema(types, value_get(field, "type")));
    bool is_patch = string_ends_with(value_get(type, "name")->text, STRING("Patch"));
    VALUE_EACH_ITEM (field, value_get(type, "inputFields")) {
        /* It would give the thing another ID, under which cleanup could not find it. */
        if (is_patch && value_is_text(value_get(field, "name"), "id") && !input_is_required(field))
            continue;
        value_add(arena, properties, name_of(arena, field), input_schema(types, field));
        if (input_is_required(field))
            value_push(arena, required, value_get(field, "name"));
    }
    value_add(arena, schema, "properties", properties);
    value_add_filled(arena, schema, "required", required);
    if (has_kind(type, "INPUT_OBJECT"))
        value_add(arena, schema, "additionalProperties", value_boolean(false));
    return schema;
}

Value *types_schemas(const Types *types) {
    Value *schemas = value_object(types->arena);
    MAP_EACH (entry, &types->by_name)
        if (!has_kind(entry->value, "SCALAR") && !string_starts_with(entry->key, STRING("__")))
            value_add_member(types->arena, schemas, entry->key,
                             has_kind(entry->value, "ENUM")
                                 ? enum_schema(types->arena, entry->value)
                                 : object_schema(types, entry->value));
    return schemas;
}
