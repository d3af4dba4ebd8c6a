#include "project/node_check.h"

#include "lang/layout.h"
#include "project/project.h"

typedef struct {
    bool (*is_set)(const void *context, const Input *input);
    const void *context;
} PlanValues;

static void name_node(const Node *node, size_t first, Error *error) {
    if (error->problems.count > first)
        error_wrap(error, first, node->location, "node %s", text_quote(error->arena, node->name));
}

void node_check_adapter(const Node *node, const Map *templates, Error *error) {
    if (node->template)
        return;
    error_set(error, node->location, "node %s: no template has the adapter %s",
              text_quote(error->arena, node->name), text_quote(error->arena, node->adapter));
    if (templates)
        decode_suggest_key(error, node->adapter, templates);
}

static void check_mapped_fields(const Node *node, const Output *output, const ExtractRule *rule,
                                Error *error) {
    Arena *arena = error->arena;
    Map declared = {0}, mapped = {0};
    LIST_EACH (const ElementField, field, &output->element_fields)
        map_put_text(arena, &declared, field->name, field);
    LIST_EACH (const ExtractField, field, &rule->compiled_fields) {
        map_put_text(arena, &mapped, field->name, field);
        if (map_get_text(&declared, field->name))
            continue;
        error_set(error, field->location,
                  "the field %s is not among the elementFields of output %s",
                  text_quote(arena, field->name), text_quote(arena, output->name));
        decode_suggest_key(error, field->name, &declared);
    }
    LIST_EACH (const ElementField, field, &output->element_fields)
        if (!node->template->transform && !map_get_text(&mapped, field->name))
            error_set(error, field->location,
                      "the element field %s of output %s is not among the template's fields",
                      text_quote(arena, field->name), text_quote(arena, output->name));
}

static void check_rule(const Node *node, const ExtractRule *rule, Error *error) {
    const Output *output = node_output(node, rule->name);
    const char *name = text_quote(error->arena, rule->name);
    if (!output) {
        error_set(error, rule->location, "the template extracts %s, which is not an output", name);
        decode_suggest_key(error, rule->name, &node->outputs_by_name);
        return;
    }
    if (output->from_input)
        error_set(error, rule->location, "the template extracts %s, which is a fromInput output",
                  name);
    type_check_shape(output->type, rule->fallback, text_format(error->arena, "output %s", name),
                     error);
    if (rule->compiled_fields.count && output->element_fields.count)
        check_mapped_fields(node, output, rule, error);
}

void node_check_outputs(const Node *node, Error *error) {
    if (!node->template || node->outputs.count == 0)
        return;
    size_t first = error->problems.count;
    Map extracted = {0};
    LIST_EACH (const ExtractRule, rule, &node->template->extract) {
        map_put_text(error->arena, &extracted, rule->name, rule);
        check_rule(node, rule, error);
    }
    LIST_EACH (const Output, output, &node->outputs)
        if (!output->optional && !output->from_input && !node->template->transform &&
            !map_get_text(&extracted, output->name))
            error_set(error, output->location, "the template has no extract rule for the output %s",
                      text_quote(error->arena, output->name));
    name_node(node, first, error);
}

/* Returns whether the other uses of the input need no report. `plan` is NULL outside a run. */
static bool check_slot(const Node *node, const LayoutSlot *slot, const PlanValues *plan,
                       Error *error) {
    const Input *input = node_input(node, slot->input);
    if (!input) {
        const char *name = text_quote(error->arena, slot->input);
        if (slot->omitted_if_empty)
            error_set(error, slot->location, "the placeholder %s names no input", name);
        else if (!plan && !slot->in_conditional)
            error_note(error, slot->location,
                       "the placeholder %s names no input, so the request cannot be built", name);
        else
            return false;
        decode_suggest_key(error, slot->input, &node->inputs_by_name);
        return true;
    }
    if (!input->optional || slot->in_conditional || slot->omitted_if_empty ||
        value_source_has_source(&input->default_value) ||
        (plan && plan->is_set(plan->context, input)))
        return false;
    const char *name = text_printable(error->arena, input->name);
    const char *message = text_format(
        error->arena, "the template needs \"%s\", but that input is optional and has no default",
        name);
    /* The format refuses this only of a placeholder. An iteration fails when its step is reached.
     */
    if (slot->iterated)
        error_note(error, slot->location, "%s", message);
    else
        error_set(error, slot->location, "%s", message);
    error_hint(error, "put it inside {{?%s}}...{{/%s}}, or give the input a default", name, name);
    return !slot->iterated;
}

static void check_placeholders(const Node *node, const PlanValues *plan, Error *error) {
    if (!node->template)
        return;
    size_t first = error->problems.count;
    Arena *scratch = arena_create();
    Map reported = {0};
    const Layout *layout = template_layout(scratch, node->template, (OuterHeaders){0});
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (!map_get_text(&reported, slot->input) && check_slot(node, slot, plan, error))
            map_put_text(scratch, &reported, slot->input, slot);
    arena_destroy(scratch);
    name_node(node, first, error);
}

void node_check_placeholders(const Node *node, Error *error) {
    check_placeholders(node, NULL, error);
}

void node_check_protocol(const Node *node, Error *error) {
    if (!node->proto || !node->template)
        return;
    Arena *arena = error->arena;
    const char *rpc = text_format(arena, "%s/%s", node->proto->service, node->proto->method);
    const char *called = node->template->rpc;
    if (node->template->protocol != PROTOCOL_GRPC)
        error_set(error, node->proto->location, "node %s has proto, but its template is not gRPC",
                  text_quote(arena, node->name));
    else if (!text_equal(rpc, called + (called[0] == '/')))
        error_set(error, node->proto->location, "node %s names %s, but its template calls %s",
                  text_quote(arena, node->name), text_quote(arena, rpc), text_quote(arena, called));
}

void node_check_proto_types(const Node *node, Error *error) {
    const Template *template = node->template;
    if (!template || template->protocol != PROTOCOL_GRPC)
        return;
    size_t first = error->problems.count;
    const ProtoTypes *types = node->proto_types;
    String rpc = string_of(template->rpc);
    if (!types) {
        error_set(error, node->location, "nothing says where its protobuf types come from");
        error_hint(error, "set \"proto\" in the manifest or the graph to a descriptor set, "
                          "a .proto file or reflection");
    } else if (proto_check_method(types, rpc, template->location, error)) {
        proto_check_message(types, rpc, template_layout(error->arena, template, (OuterHeaders){0}),
                            error);
        LIST_EACH (const ExtractRule, rule, &template->extract)
            if (rule->path)
                proto_check_reply_path(types, rpc, value_spelling(rule->path), rule->path->location,
                                       error);
    }
    name_node(node, first, error);
}

bool project_check_node(const Node *node, bool (*is_set)(const void *context, const Input *input),
                        const void *context, Error *error) {
    size_t errors_before = error->error_count;
    node_check_adapter(node, NULL, error);
    check_placeholders(node, is_set ? &(PlanValues){is_set, context} : NULL, error);
    node_check_protocol(node, error);
    return error->error_count == errors_before;
}
