#include "operation/reading.h"

#include "data/json.h"
#include "data/json_path.h"
#include "openapi/codec/request_reader.h"
#include "operation/parts.h"
#include "rpc/envelope.h"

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

/* For a member that the spec describes and the tree does not list, such as a read-only one. It may
 * be that of an element, or of an alternative. */
static const RequestField *unlisted_member(Arena *arena, const RequestField *field, String name) {
    if (field && schema_view(field->schema)->items)
        field = field_element(arena, field, SIZE_MAX);
    const SchemaView *view = schema_view(field ? field->schema : NULL);
    for (size_t i = 0; i < view->branches.count; i++)
        if (schema_property(schema_view(view->branches.items[i]), name))
            return field_member(arena, field_alternative(arena, field, i), name);
    return schema_of_member(view, name) ? field_member(arena, field, name) : NULL;
}

static void collect(Arena *arena, Readings *readings, const RequestField *field, String name,
                    const Value *value) {
    VALUE_EACH_ITEM (item, value)
        collect(arena, readings, field, name, item);
    VALUE_EACH_MEMBER (member, value) {
        const RequestField *listed = member_field(field, member->key);
        collect(arena, readings, listed ? listed : unlisted_member(arena, field, member->key),
                member->key, member->value);
    }
    if (!value || value->kind == VALUE_ARRAY || value->kind == VALUE_OBJECT)
        return;
    /* The ledger keeps what it learns by field, so it is given none that lasts only for this call.
     */
    const RequestField *scalar = scalar_field(field);
    bool is_listed = scalar && scalar->input;
    LIST_PUSH(arena, &readings->all,
              (Reading){.field = is_listed ? scalar : NULL,
                        .name = name,
                        .value = value,
                        .is_reference = scalar && !is_listed && scalar->is_reference});
}

/* Each step of a JSON Patch gives a value to the field that its path leads to. */
static void collect_patch(Arena *arena, Readings *readings, const RequestField *body,
                          const Value *steps) {
    VALUE_EACH_ITEM (step, steps) {
        const RequestField *field = body;
        String pointer = value_as_string(value_get(step, "path")), name = STRING("");
        for (String key; pointer.length > 0 && string_next_piece(&pointer, '/', &key);) {
            if (string_skip_digits(key, 0) == key.length || string_is(key, "-"))
                continue;
            name = json_pointer_unescape(arena, key);
            field = member_field(field, name);
        }
        collect(arena, readings, field, name, value_get(step, "value"));
    }
}

/* A server may take a batch of requests, either of two members of one name, or JSON in a string. */
static void collect_envelope(Arena *arena, Readings *readings, const RequestField *body,
                             const Envelope *envelope, const Value *request) {
    VALUE_EACH_ITEM (item, request)
        collect_envelope(arena, readings, body, envelope, item);
    VALUE_EACH_MEMBER (member, request)
        if (string_is_fold(member->key, envelope->fields_member))
            collect(arena, readings, body, STRING(""),
                    value_is(member->value, VALUE_STRING)
                        ? json_parse(arena, member->value->text, NULL)
                        : member->value);
}

/* A server may go by the Content-Type, or take the body for what its spec says whatever that is. */
static const Value *body_of(Arena *arena, const OpenApiMedia *media, const Request *request) {
    const Header *header = headers_find(&request->headers, STRING("Content-Type"));
    String own = header ? header->value : STRING("");
    /* Any text reads as a form, so that reading comes last. No type stands for the spec's. */
    bool is_form = media_type_is_form(own);
    const String types[] = {is_form ? STRING("") : own, is_form ? own : STRING("")};
    const Value *value = json_parse(arena, request->body, NULL);
    for (size_t i = 0; !value && media && i < COUNT_OF(types); i++)
        value =
            openapi_decode_body(arena, media, types[i], request->body, &(Error){.arena = arena});
    return value;
}

Readings operation_read(Arena *arena, const Operation *operation, const Request *request) {
    RequestReader reader = request_reader_create(arena, operation->declared, request);
    const Envelope *envelope = envelope_of_entry(operation->declared->entry);
    Readings readings = {.is_routed = reader.path_matches || envelope};
    const RequestField *body = NULL;
    LIST_EACH (const RequestField *const, root, &operation->roots) {
        const OpenApiParameter *parameter = (*root)->parameter;
        const Value *value = parameter ? request_reader_get(&reader, parameter) : NULL;
        readings.is_routed &= value || !(*root)->key;
        if (value && parameter->segments)
            readings.is_routed &= openapi_keeps_route(parameter, value_to_text(arena, value));
        collect(arena, &readings, *root, (*root)->name, value);
        body = parameter ? body : *root;
    }
    LIST_EACH (const TextPair, pair, &reader.query)
        if (!openapi_parameter(operation->declared, PARAMETER_IN_QUERY, pair->name) &&
            !string_contains(pair->name, STRING("[")))
            collect(arena, &readings, NULL, pair->name, value_string(arena, pair->value));
    const Value *sent = request->body.length > 0 ? body_of(arena, operation->media, request) : NULL;
    if (envelope)
        collect_envelope(arena, &readings, body, envelope, sent);
    else if (body && body->kind == FIELD_OBJECT && value_get(value_at(sent, 0), "op"))
        collect_patch(arena, &readings, body, sent);
    else
        collect(arena, &readings, body, STRING(""), sent);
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
