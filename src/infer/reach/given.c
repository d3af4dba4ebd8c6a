#include "infer/reach/given.h"

#include "data/json.h"

static bool ends_path(String path, const RequestField *field) {
    if (!field || !string_ends_with(path, field->name))
        return false;
    path.length -= field->name.length;
    return path.length == 0 ||
           (string_ends_with(path, STRING(".")) &&
            ends_path(string_slice(path, 0, path.length - 1), field_holder(field)));
}

const Value *field_as_declared(Arena *arena, const RequestField *field, const Value *value) {
    SchemaType type = schema_view(field->schema)->type;
    if (type == SCHEMA_STRING)
        return value->kind == VALUE_NUMBER ? value_string(arena, value->text) : value;
    const Value *parsed = value->kind == VALUE_STRING && type != SCHEMA_ANY_TYPE
                              ? json_parse(arena, value->text, NULL)
                              : NULL;
    return parsed ? parsed : value;
}

bool given_matches(const GivenValue *given, const Operation *operation, const RequestField *field) {
    return (!given->operation || text_equal(given->operation, operation->name)) &&
           ends_path(string_of(given->name), field);
}

const Value *given_binding(const GivenValues *all, const Operation *operation,
                           const RequestField *field) {
    const GivenValue *best = NULL;
    LIST_EACH (const GivenValue, given, all)
        if (given->is_binding && given_matches(given, operation, field) &&
            (!best || given->operation || !best->operation))
            best = given;
    return best ? best->value : NULL;
}

bool given_names_path(const GivenValues *all, const Operation *operation,
                      const RequestField *field) {
    LIST_EACH (const GivenValue, given, all)
        if ((given->operation || strchr(given->name, '.')) &&
            given_matches(given, operation, field))
            return true;
    return false;
}

const char *given_name_of(Arena *arena, const RequestField *field) {
    const RequestField *holder = field_holder(field);
    return text_format(arena, "%s%s%s", holder ? given_name_of(arena, holder) : "",
                       holder ? "." : "", string_to_text(arena, field->name));
}
