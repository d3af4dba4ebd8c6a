#include "operation/reading.h"

#include "data/json.h"
#include "openapi/codec/request_reader.h"

/* Both look through arrays and alternatives, since a case may send one in place of the other. */
static const RequestField *member_field(const RequestField *field, String name) {
    for (size_t i = 0; field && i < field->children.count; i++) {
        const RequestField *child = field->children.items[i];
        const RequestField *found = field->kind != FIELD_OBJECT       ? member_field(child, name)
                                    : string_equal(child->name, name) ? child
                                                                      : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const RequestField *scalar_field(const RequestField *field) {
    if (!field || field->kind == FIELD_VALUE || field->kind == FIELD_OBJECT)
        return field && field->kind == FIELD_VALUE ? field : NULL;
    const RequestField *best = NULL;
    LIST_EACH (const RequestField *const, child, &field->children) {
        const RequestField *found = scalar_field(*child);
        best = found && (!best || found->is_reference) ? found : best;
    }
    return best;
}

static void collect(Arena *arena, Readings *readings, const RequestField *field, String name,
                    const Value *value) {
    VALUE_EACH_ITEM (item, value)
        collect(arena, readings, field, name, item);
    VALUE_EACH_MEMBER (member, value)
        collect(arena, readings, member_field(field, member->key), member->key, member->value);
    if (value && value->kind != VALUE_ARRAY && value->kind != VALUE_OBJECT)
        LIST_PUSH(arena, &readings->all, (Reading){scalar_field(field), name, value});
}

/* Whatever its Content-Type says. */
static const Value *body_of(Arena *arena, const OpenApiMedia *media, const Request *request) {
    const Value *json = json_parse(arena, request->body, NULL);
    const Header *type = headers_find(&request->headers, STRING("Content-Type"));
    if (json || !media || media->kind == MEDIA_JSON)
        return json;
    return openapi_decode_body(
        arena, media, type && media->kind != MEDIA_FORM ? type->value : string_of(media->type),
        request->body, &(Error){.arena = arena});
}

Readings operation_read(Arena *arena, const Operation *operation, const Request *request) {
    RequestReader reader = request_reader_create(arena, operation->declared, request);
    Readings readings = {.is_routed = reader.path_matches};
    const RequestField *body = NULL;
    LIST_EACH (const RequestField *const, root, &operation->roots) {
        const OpenApiParameter *parameter = (*root)->parameter;
        const Value *value = parameter ? request_reader_get(&reader, parameter) : NULL;
        readings.is_routed &= value || !(*root)->key;
        collect(arena, &readings, *root, (*root)->name, value);
        body = parameter ? body : *root;
    }
    LIST_EACH (const TextPair, pair, &reader.query)
        if (!openapi_parameter(operation->declared, PARAMETER_IN_QUERY, pair->name) &&
            !string_contains(pair->name, STRING("[")))
            collect(arena, &readings, NULL, pair->name, value_string(arena, pair->value));
    if (request->body.length > 0)
        collect(arena, &readings, body, STRING(""), body_of(arena, operation->media, request));
    return readings;
}

const Value *readings_find(const Readings *readings, const RequestField *field) {
    LIST_EACH (const Reading, reading, &readings->all)
        if (field && reading->field == field)
            return reading->value;
    return NULL;
}

Value *readings_by_input(Arena *arena, const Readings *readings) {
    Value *inputs = value_object(arena);
    LIST_EACH (const Reading, reading, &readings->all)
        if (reading->field && !value_get(inputs, reading->field->input))
            value_add(arena, inputs, reading->field->input, reading->value);
    return inputs;
}
