/* Declares a node's outputs, and the rules that extract them. */
#include "data/json_path.h"
#include "infer/project/generate_parts.h"

/* listPets gives pets. */
static const char *list_name(Arena *arena, const char *operation) {
    static const char *const verbs[] = {"list", "search", "find", "get", "fetch", "query"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        size_t length = strlen(verbs[i]);
        if (!string_is_fold(string_slice(string_of(operation), 0, length), verbs[i]))
            continue;
        const char *noun = operation + length + strspn(operation + length, "_-");
        if (*noun && (noun > operation + length || ascii_lower(*noun) != *noun))
            return text_format(arena, "%c%s", ascii_lower(*noun), noun + 1);
    }
    return "items";
}

static bool is_readable(const SchemaProperty *property) {
    String name = property->name;
    for (size_t i = 0; i < name.length; i++)
        if ((unsigned char)name.bytes[i] < ' ' || name.bytes[i] == '\x7f')
            return false;
    return name.length && !string_ends_with(name, STRING(".")) &&
           !string_contains(name, STRING("..")) &&
           schema_property_travels(property, SCHEMA_IN_RESPONSE);
}

static Value *declare(Arena *arena, const char *name, const Schema *schema) {
    return document_declaration(arena, name, document_type(arena, schema, true));
}

static const Value *element_fields(Arena *arena, const SchemaView *element) {
    Value *fields = value_array(arena);
    Map names = {0};
    LIST_EACH (const SchemaProperty, property, &element->properties) {
        if (!is_readable(property))
            continue;
        const char *name = document_name(arena, &names, property->name, "field");
        Value *field = declare(arena, name, property->schema);
        String path = json_path_escape(arena, property->name);
        if (!string_is(path, name))
            value_add(arena, field, "path", value_string(arena, path));
        value_push(arena, fields, field);
    }
    return fields->count ? fields : NULL;
}

static void add_properties(Arena *arena, const SchemaView *view, Value *outputs, Value *rules) {
    Map names = {0};
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        if (!is_readable(property))
            continue;
        const char *name = document_name(arena, &names, property->name, "field");
        Value *output = declare(arena, name, property->schema);
        value_add_flag(arena, output, "optional", !property->required);
        value_push(arena, outputs, output);

        const Value *path = value_string(arena, json_path_escape(arena, property->name));
        Value *rule = value_object(arena);
        value_add(arena, rule, "path", path);
        value_add_flag(arena, rule, "optional", true);
        value_add(arena, rules, name, property->required ? path : rule);
    }
}

void generate_outputs(Arena *arena, const OpenApiOperation *operation, Value *outputs,
                      Value *rules) {
    const OpenApiEntry *entry = operation->entry;
    const Schema *schema = openapi_success_schema(operation);
    const SchemaView *view = schema_view(text_equal(entry->method, "HEAD") ? NULL : schema);
    if (view->type == SCHEMA_ARRAY) {
        const char *name = list_name(arena, entry->name);
        Value *output = declare(arena, name, schema);
        value_add(arena, output, "elementFields", element_fields(arena, schema_view(view->items)));
        value_push(arena, outputs, output);
        value_add_text(arena, rules, name, "@this");
    } else {
        add_properties(arena, view, outputs, rules);
    }
}
