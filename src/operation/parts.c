#include "operation/parts.h"

#include "names/words.h"
#include "operation/fields.h"
#include "operation/tree.h"

static const RequestField *grow_root(Arena *arena, RequestField model) {
    model.words = words_of(arena, model.name);
    return field_interpret(arena, arena_duplicate(arena, &model, sizeof model));
}

const RequestField *field_of_parameter(Arena *arena, const Operation *operation,
                                       const OpenApiParameter *parameter) {
    LIST_EACH (const RequestField *const, root, &operation->roots)
        if ((*root)->parameter && (*root)->parameter->location == parameter->location &&
            string_is((*root)->name, parameter->name) && (*root)->schema == parameter->schema)
            return *root;
    return grow_root(
        arena, (RequestField){.operation = operation,
                              .parameter = arena_duplicate(arena, parameter, sizeof *parameter),
                              .depth = 1,
                              .name = string_of(parameter->name),
                              .schema = parameter->schema,
                              .required = parameter->required});
}

const RequestField *field_of_body(Arena *arena, const Operation *operation, const Schema *schema) {
    const RequestField *body = operation_body(operation);
    if (body && (body->schema == schema ||
                 (operation->patching == PATCHING_MERGE && operation->media->schema == schema)))
        return body;
    return grow_root(
        arena, (RequestField){.operation = operation, .name = STRING("body"), .schema = schema});
}

/* `name` is NULL for an element or an alternative. The schema must match too, since the tree
 * narrows a discriminator to the one value that works, and a case may try the others. */
static const RequestField *listed_part(const RequestField *field, FieldKind kind,
                                       const Schema *schema, const String *name) {
    LIST_EACH (const RequestField *const, child, &field->children)
        if (field->kind == kind && (*child)->schema == schema &&
            (!name || string_equal((*child)->name, *name)))
            return *child;
    return NULL;
}

const RequestField *field_member(Arena *arena, const RequestField *object, String name) {
    const SchemaView *view = schema_view(object->schema);
    const Schema *schema = schema_of_member(view, name);
    const RequestField *body = operation_body(object->operation);
    bool is_body = !object->parent && !object->parameter && body && object != body && schema &&
                   schema == body->schema;
    const RequestField *listed = listed_part(object, FIELD_OBJECT, schema, &name);
    if (listed)
        return listed;
    const SchemaProperty *property = schema_property(view, name);
    RequestField *member = is_body ? arena_duplicate(arena, body, sizeof *body)
                                   : field_grow(arena, object, FIELD_OBJECT, schema, &name);
    member->name = name;
    member->required = property && field_requires(object, property);
    return member;
}

RequestFields field_members(Arena *arena, const RequestField *object) {
    RequestFields members = {0};
    LIST_EACH (const SchemaProperty, property, &schema_view(object->schema)->properties)
        LIST_PUSH(arena, &members, field_member(arena, object, property->name));
    LIST_EACH (const RequestField *const, child, &object->children)
        if (object->kind == FIELD_OBJECT && !(*child)->schema)
            LIST_PUSH(arena, &members, *child);
    return members;
}

static const RequestField *unnamed_part(Arena *arena, const RequestField *field, FieldKind kind,
                                        const Schema *schema) {
    const RequestField *listed = listed_part(field, kind, schema, NULL);
    return listed ? listed : field_grow(arena, field, kind, schema, NULL);
}

const RequestField *field_element(Arena *arena, const RequestField *array, size_t index) {
    return unnamed_part(arena, array, FIELD_ARRAY,
                        schema_of_item(schema_view(array->schema), index));
}

const RequestField *field_alternative(Arena *arena, const RequestField *choice, size_t index) {
    return unnamed_part(arena, choice, FIELD_CHOICE,
                        schema_view(choice->schema)->branches.items[index]);
}

RequestFields field_alternatives(Arena *arena, const RequestField *choice) {
    RequestFields alternatives = {0};
    for (size_t i = 0; i < schema_view(choice->schema)->branches.count; i++)
        LIST_PUSH(arena, &alternatives, field_alternative(arena, choice, i));
    return alternatives;
}
