#include "openapi/sensitive.h"

#include "names/words.h"

/* Choices may refer to each other. */
#define DEEPEST_CHOICE 3

static bool is_marked(const Schema *part) {
    VALUE_EACH_MEMBER (member, schema_source(part))
        if (value_is_true(member->value) && string_starts_with(member->key, STRING("x-")) &&
            (string_ends_with(member->key, STRING("-secret")) ||
             string_ends_with(member->key, STRING("-sensitive"))))
            return true;
    return false;
}

bool schema_is_sensitive(const Schema *schema) {
    if (!schema)
        return false;
    const SchemaView *view = schema_view(schema);
    LIST_EACH (const Schema *const, part, &view->parts)
        if (is_marked(*part))
            return true;
    return view->write_only ||
           (view->format.length > 0 && word_is_one_of(view->format, "password secret jwt"));
}

static const Schema *find_member(const Schema *schema, String name, int depth) {
    const SchemaView *view = schema_view(schema);
    const Schema *found = schema_of_member(view, name);
    for (size_t i = 0; depth < DEEPEST_CHOICE && i < view->branches.count; i++) {
        const Schema *other = find_member(view->branches.items[i], name, depth + 1);
        if (!found || schema_is_sensitive(other))
            found = other;
    }
    return found;
}

const Schema *schema_find_member(const Schema *schema, String name) {
    return schema ? find_member(schema, name, 0) : NULL;
}

const Schema *schema_find_item(const Schema *schema, size_t index) {
    if (!schema)
        return NULL;
    const SchemaView *view = schema_view(schema);
    const Schema *found = schema_of_item(view, index);
    for (size_t i = 0; !found && i < view->branches.count; i++)
        found = schema_of_item(schema_view(view->branches.items[i]), index);
    return found;
}

bool operation_takes_credential_in(const OpenApiOperation *operation, ParameterLocation location,
                                   String name) {
    for (size_t i = 0; operation && i < operation->security.count; i++)
        LIST_EACH (const OpenApiScheme, scheme, &operation->security.items[i])
            if (scheme->location == location && scheme->parameter &&
                string_is_fold(name, scheme->parameter))
                return true;
    return false;
}
