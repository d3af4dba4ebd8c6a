/* The rules of a graph that relate one of its parts to another. */
#include "project/graph_parts.h"

static void suggest_node(const Graph *graph, const char *name, Error *error) {
    decode_suggest_key(error, name, &graph->nodes_by_name);
}

static void check_node_name(const Graph *graph, const char *name, const char *role,
                            Location location, Error *error) {
    if (graph_node(graph, name))
        return;
    error_set(error, location, "%s names the unknown node %s", role,
              text_quote(error->arena, name));
    suggest_node(graph, name, error);
}

static void check_released_by(const Graph *graph, const Node *node, Error *error) {
    const CleanupPairing *pairing = node->cleanup;
    Map seen = {0};
    LIST_EACH (const char *const, name, &pairing->released_by) {
        if (text_equal(*name, node->name))
            error_set(error, pairing->location, "releasedBy names the node itself");
        else if (!map_put_text(error->arena, &seen, *name, *name))
            error_set(error, pairing->location, "releasedBy names %s twice",
                      text_quote(error->arena, *name));
        else
            check_node_name(graph, *name, "releasedBy", pairing->location, error);
    }
}

static void check_cleanup(const Graph *graph, const Node *node, Error *error) {
    const CleanupPairing *pairing = node->cleanup;
    if (pairing->node == node)
        error_set(error, pairing->location, "a node cannot be its own cleanup");
    else if (pairing->node_name)
        check_node_name(graph, pairing->node_name, "cleanup", pairing->location, error);
    check_released_by(graph, node, error);
    if (!pairing->when)
        return;
    LIST_EACH (const char *const, root, predicate_field_roots(pairing->when)) {
        if (node_output(node, *root))
            continue;
        error_set(error, pairing->location,
                  "the cleanup's when reads %s, which is not an output of this node",
                  text_quote(error->arena, *root));
        decode_suggest_key(error, *root, &node->outputs_by_name);
    }
}

static const Node *next_cleanup(const Node *node) {
    return node->cleanup && node->cleanup->node != node ? node->cleanup->node : NULL;
}

static void check_cleanup_chains(const Graph *graph, Error *error) {
    const Node **reached_from = ARENA_ARRAY(error->arena, const Node *, graph->nodes.count);
    LIST_EACH (Node *const, start, &graph->nodes) {
        const Node *node = *start;
        for (; node && !reached_from[node->index]; node = next_cleanup(node))
            reached_from[node->index] = *start;
        if (!node || reached_from[node->index] != *start)
            continue;
        NameList loop = {0};
        for (const Node *link = node; loop.count == 0 || link != node; link = next_cleanup(link))
            LIST_PUSH(error->arena, &loop, text_quote(error->arena, link->name));
        error_set(error, node->cleanup->location, "the cleanup chain loops: %s -> %s",
                  names_join(error->arena, &loop, " -> "), loop.items[0]);
    }
}

/* No errors: in a plan, the first part of `from` may also be a step's ID. */
static void check_default_from(const Graph *graph, const Input *input, Error *error) {
    const StepReference *from = &input->default_value.from;
    const Node *producer = graph_node(graph, from->step);
    const Output *output = producer ? node_output(producer, from->name) : NULL;
    if (output && !(output->optional && !input->optional))
        return;
    const char *text = text_quote(error->arena, step_reference_text(error->arena, from));
    if (!producer) {
        error_note(error, from->location,
                   "the default %s names no node, so only a plan with a step of that ID can use it",
                   text);
        suggest_node(graph, from->step, error);
    } else if (!output) {
        error_warn(error, from->location, "the default %s names no output of that node", text);
        decode_suggest_key(error, from->name, &producer->outputs_by_name);
    } else {
        error_warn(error, from->location,
                   "the required input %s defaults from %s, which is optional",
                   text_quote(error->arena, input->name), text);
    }
}

static void check_node(const Graph *graph, const Node *node, Error *error) {
    size_t first = error->problems.count;
    LIST_EACH (const Input, input, &node->inputs) {
        const ValueSource *source = &input->default_value;
        if (source->from.step)
            check_default_from(graph, input, error);
        const Input *copied = node_input(node, source->from_resolved);
        if (source->from_resolved && (!copied || copied >= input))
            error_note(error, source->location, "fromResolved %s is not an earlier input",
                       text_quote(error->arena, source->from_resolved));
    }
    if (node->cleanup)
        check_cleanup(graph, node, error);
    if (error->problems.count > first)
        error_wrap(error, first, node->location, "node %s", text_quote(error->arena, node->name));
}

static void check_injection(const Graph *graph, const Injection *injection, Error *error) {
    const NodeInputs *targets = graph_inputs_named(graph, injection->input);
    LIST_EACH (const NodeInput, target, targets)
        if (value_source_check_shape(&injection->value, target->input->type, NULL, NULL))
            return;
    if (targets->count)
        value_source_check_shape(&injection->value, targets->items[0].input->type,
                                 text_format(error->arena, "the injected input %s",
                                             text_quote(error->arena, injection->input)),
                                 error);
}

static void check_slot(const Graph *graph, const WorkflowSlot *slot, Error *error) {
    Arena *arena = error->arena;
    bool default_is_option = false;
    LIST_EACH (const char *const, name, &slot->options) {
        const Workflow *option = graph_workflow(graph, *name);
        if (!option || option->kind != WORKFLOW_SLOT)
            error_warn(error, slot->location, "the option %s of slot %s is %s",
                       text_quote(arena, *name), text_quote(arena, slot->name),
                       option ? "not of kind slot" : "not a workflow");
        default_is_option |= string_is_fold(string_of(slot->default_option), *name);
    }
    if (slot->default_option && !default_is_option)
        error_warn(error, slot->location, "the default %s of slot %s is not one of its options",
                   text_quote(arena, slot->default_option), text_quote(arena, slot->name));
}

static void check_workflow(const Graph *graph, const Workflow *workflow, Error *error) {
    LIST_EACH (const Injection, injection, &workflow->inject)
        check_injection(graph, injection, error);
    LIST_EACH (const WorkflowSlot, slot, &workflow->slots)
        check_slot(graph, slot, error);
    LIST_EACH (const char *const, name, &workflow->after) {
        if (graph_node(graph, *name))
            continue;
        error_warn(error, workflow->location, "after names the unknown node %s",
                   text_quote(error->arena, *name));
        suggest_node(graph, *name, error);
    }
}

void graph_check(const Graph *graph, Error *error) {
    LIST_EACH (Node *const, node, &graph->nodes)
        check_node(graph, *node, error);
    check_cleanup_chains(graph, error);
    LIST_EACH (const Condition, condition, &graph->conditions) {
        LIST_EACH (const char *const, name, &condition->require)
            check_node_name(graph, *name, "the condition", condition->location, error);
        LIST_EACH (const char *const, name, &condition->before)
            check_node_name(graph, *name, "the condition", condition->location, error);
    }
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        check_workflow(graph, workflow, error);
}
