/* Decodes one node, and checks what needs no other. */
#include "project/graph_parts.h"

#include "data/number.h"
#include "project/manifest.h"

static bool decode_length(Decoder *decoder, const Value *value, void *target) {
    int64_t length = 0;
    if (!decode_integer(decoder, value, &length))
        return false;
    *(const Value **)target = value_integer(decoder->arena, length);
    return true;
}

static void check_order(Decoder *decoder, const Value *block, const char *low_key, const Value *low,
                        const char *high_key, const Value *high) {
    if (low && high && number_compare(low->text, high->text) > 0)
        error_set(decoder->error, decode_key_location(block, low_key), "%s %s is above %s %s",
                  low_key, string_printable(decoder->arena, low->text), high_key,
                  string_printable(decoder->arena, high->text));
}

static void finish_constraints(Decoder *decoder, const Value *value, void *target) {
    const Constraints *limits = target;
    check_order(decoder, value, "min", limits->min, "max", limits->max);
    check_order(decoder, value, "minLength", limits->min_length, "maxLength", limits->max_length);
}

static const Shape constraints_shape =
    SHAPE_FINISHED(Constraints, "the constraints of an input", finish_constraints,
                   {"min", decode_number, offsetof(Constraints, min)},
                   {"max", decode_number, offsetof(Constraints, max)},
                   {"minLength", decode_length, offsetof(Constraints, min_length)},
                   {"maxLength", decode_length, offsetof(Constraints, max_length)},
                   {"pattern", decode_regex, offsetof(Constraints, pattern)},
                   {"description", decode_text, offsetof(Constraints, description)});

static void finish_input(Decoder *decoder, const Value *value, void *target) {
    Input *input = target;
    input->default_value.origin = ORIGIN_GRAPH;
    if (input->configurable && !input->optional)
        error_set(decoder->error, decode_key_location(value, "configurable"),
                  "a configurable input must also be optional");
    if (value_source_has_source(&input->default_value))
        value_source_check_shape(
            &input->default_value, input->type,
            text_format(decoder->arena, "input %s", text_quote(decoder->arena, input->name)),
            decoder->error);
}

static const Shape input_shape = SHAPE_FINISHED(
    Input, "an input", finish_input, {"name", decode_text, offsetof(Input, name), FIELD_REQUIRED},
    {"type", decode_type, offsetof(Input, type), FIELD_REQUIRED},
    {"description", decode_text, offsetof(Input, description)},
    {"optional", decode_boolean, offsetof(Input, optional)},
    {"configurable", decode_boolean, offsetof(Input, configurable)},
    {"secret", decode_boolean, offsetof(Input, secret)},
    {"default", decode_default_value, offsetof(Input, default_value)},
    {"constraints", decode_struct, offsetof(Input, constraints), .detail = &constraints_shape},
    FIELD_LOCATION(Input, location));

static void finish_element_field(Decoder *decoder, const Value *value, void *target) {
    ElementField *field = target;
    if (field->path)
        body_path_compile(decoder, value_get(value, "path"));
    else
        field->path = field->name;
}

static const Shape element_field_shape =
    SHAPE_FINISHED(ElementField, "an element field", finish_element_field,
                   {"name", decode_text, offsetof(ElementField, name), FIELD_REQUIRED},
                   {"type", decode_type, offsetof(ElementField, type), FIELD_REQUIRED},
                   {"path", decode_filled_text, offsetof(ElementField, path)},
                   FIELD_LOCATION(ElementField, location));

static void finish_output(Decoder *decoder, const Value *value, void *target) {
    const Output *output = target;
    if (output->element_fields.count && output->type && output->type->kind != TYPE_ARRAY)
        error_set(decoder->error, decode_key_location(value, "elementFields"),
                  "elementFields needs an array type, not %s",
                  text_quote(decoder->arena, output->type->name));
}

static const Shape output_shape =
    SHAPE_FINISHED(Output, "an output", finish_output,
                   {"name", decode_text, offsetof(Output, name), FIELD_REQUIRED},
                   {"type", decode_type, offsetof(Output, type), FIELD_REQUIRED},
                   {"description", decode_text, offsetof(Output, description)},
                   {"optional", decode_boolean, offsetof(Output, optional)},
                   {"secret", decode_boolean, offsetof(Output, secret)},
                   {"display", decode_filled_text, offsetof(Output, display)},
                   {"fromInput", decode_filled_text, offsetof(Output, from_input)},
                   {"elementFields", decode_list, offsetof(Output, element_fields),
                    .detail = &element_field_shape},
                   FIELD_LOCATION(Output, location));

static const Shape cleanup_shape =
    SHAPE(CleanupPairing, "a cleanup pairing",
          {"node", decode_text, offsetof(CleanupPairing, node_name), FIELD_REQUIRED},
          {"when", decode_predicate, offsetof(CleanupPairing, when)},
          {"releasedBy", decode_names, offsetof(CleanupPairing, released_by)},
          FIELD_LOCATION(CleanupPairing, location));

static bool decode_cleanup(Decoder *decoder, const Value *value, void *target) {
    if (value_is_empty(value) && value->kind != VALUE_ARRAY)
        return true;
    CleanupPairing *pairing = ARENA_NEW(decoder->arena, CleanupPairing);
    *(CleanupPairing **)target = pairing;
    if (value->kind == VALUE_OBJECT)
        return decode_shape(decoder, value, &cleanup_shape, pairing);
    pairing->location = value->location;
    if (value->kind == VALUE_ARRAY)
        return decode_mismatch(decoder, value, "a node's name or a mapping");
    return decode_text(decoder, value, &pairing->node_name);
}

static void finish_oas(Decoder *decoder, const Value *value, void *target) {
    const OasLink *link = target;
    if (link->operation_id && (link->method || link->path))
        error_set(decoder->error, value->location,
                  "\"oas\" takes an operationId, or a method and a path, but not both");
    else if (!link->operation_id && !(link->method && link->path))
        error_set(decoder->error, value->location,
                  "\"oas\" needs an operationId, or a method and a path");
}

static const Shape oas_shape = SHAPE_FINISHED(
    OasLink, "a node's oas", finish_oas,
    {"operationId", decode_filled_text, offsetof(OasLink, operation_id)},
    {"method", decode_filled_text, offsetof(OasLink, method)},
    {"path", decode_filled_text, offsetof(OasLink, path)},
    {"spec", decode_path, offsetof(OasLink, spec)}, FIELD_LOCATION(OasLink, location));

static const Shape proto_shape =
    SHAPE(ProtoLink, "a node's proto",
          {"service", decode_text, offsetof(ProtoLink, service), FIELD_REQUIRED},
          {"method", decode_text, offsetof(ProtoLink, method), FIELD_REQUIRED},
          {"descriptor", decode_descriptors, offsetof(ProtoLink, descriptors)},
          FIELD_LOCATION(ProtoLink, location));

static bool decode_proto(Decoder *decoder, const Value *value, void *target) {
    ProtoLink *link = ARENA_NEW(decoder->arena, ProtoLink);
    *(ProtoLink **)target = link;
    if (value->kind == VALUE_OBJECT)
        return decode_shape(decoder, value, &proto_shape, link);
    link->location = value->location;
    String text = value_as_string(value), service, method;
    if (string_starts_with(text, STRING("/")))
        text = string_slice(text, 1, NOT_FOUND);
    if (!string_cut(text, '/', &service, &method) || !service.length || !method.length ||
        string_find_byte(method, '/', 0) != NOT_FOUND)
        return decode_mismatch(decoder, value, "written as package.Service/Method");
    link->service = string_to_text(decoder->arena, service);
    link->method = string_to_text(decoder->arena, method);
    return true;
}

static void index_name(Decoder *decoder, Map *index, const char *kind, const char *name,
                       Location location, const void *item) {
    if (!name)
        return;
    if (map_get_text(index, name))
        error_set(decoder->error, location, "the %s %s is declared twice", kind,
                  text_quote(decoder->arena, name));
    else
        map_put_text(decoder->arena, index, name, item);
}

static void finish_node(Decoder *decoder, const Value *value, void *target) {
    Node *node = target;
    Arena *arena = decoder->arena;
    LIST_EACH (const Input, input, &node->inputs)
        index_name(decoder, &node->inputs_by_name, "input", input->name, input->location, input);
    LIST_EACH (const Output, output, &node->outputs) {
        index_name(decoder, &node->outputs_by_name, "output", output->name, output->location,
                   output);
        if (!output->from_input || node_input(node, output->from_input))
            continue;
        error_set(decoder->error, output->location, "fromInput %s is not an input of this node",
                  text_quote(arena, output->from_input));
        decode_suggest_key(decoder->error, output->from_input, &node->inputs_by_name);
    }
    if (node->oas && node->proto)
        error_set(decoder->error, decode_key_location(value, "proto"),
                  "a node cannot have both oas and proto");
}

const Shape node_shape = SHAPE_FINISHED(
    Node, "a node", finish_node, {"adapter", decode_text, offsetof(Node, adapter), FIELD_REQUIRED},
    {"name", decode_unused_text}, {"description", decode_text, offsetof(Node, description)},
    {"tags", decode_names, offsetof(Node, tags)},
    {"inputs", decode_list, offsetof(Node, inputs), .detail = &input_shape},
    {"outputs", decode_list, offsetof(Node, outputs), .detail = &output_shape},
    {"requires", decode_names, offsetof(Node, requires)},
    {"satisfies", decode_names, offsetof(Node, satisfies)},
    {"preferred", decode_boolean, offsetof(Node, preferred)},
    {"cycleBreaker", decode_boolean, offsetof(Node, cycle_breaker)},
    {"cleanup", decode_cleanup, offsetof(Node, cleanup)},
    {"errorDetection", decode_list, offsetof(Node, error_rules), .detail = &error_rule_shape},
    {"oas", decode_pointer, offsetof(Node, oas), .detail = &oas_shape},
    {"proto", decode_proto, offsetof(Node, proto)});
