#include "project/cleanup_inputs.h"

#include "lang/layout.h"

static bool template_needs(const Node *node, const Input *input) {
    if (!node->template)
        return false;
    Arena *scratch = arena_create();
    const Layout *layout = template_layout(scratch, node->template, (OuterHeaders){0});
    bool is_needed = false;
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        is_needed |= text_equal(slot->input, input->name) && !slot->in_conditional &&
                     !slot->omitted_if_empty;
    arena_destroy(scratch);
    return is_needed;
}

/* A graph whose chain loops does not load. */
static bool cleans_up_after(const Node *node, const Node *owner) {
    for (const CleanupPairing *link = owner->cleanup; link; link = link->node->cleanup)
        if (link->node == node)
            return true;
    return false;
}

bool cleanup_takes_default(const Graph *graph, const Node *node, const Input *input) {
    const ValueSource *source = &input->default_value;
    if (!value_source_has_source(source) || source->from.step || source->from_input.step ||
        source->from_selection.step)
        return false;
    LIST_EACH (Node *const, owner, &graph->nodes)
        if (node_output(*owner, input->name) && cleans_up_after(node, *owner))
            return false;
    return template_needs(node, input);
}

static bool is_an_output(const Graph *graph, const char *name) {
    LIST_EACH (Node *const, node, &graph->nodes)
        if (node_output(*node, name))
            return true;
    return false;
}

/* A node that declares no outputs may still extract some. */
static bool is_extracted(const Graph *graph, const char *name) {
    LIST_EACH (Node *const, node, &graph->nodes) {
        const Template *template = (*node)->template;
        if (template && (*node)->outputs.count == 0 &&
            (template->transform || template_rule(template, name)))
            return true;
    }
    return false;
}

void cleanup_check_inputs(const Graph *graph, const Node *node, Error *error) {
    Arena *arena = error->arena;
    const Node *cleaner = node->cleanup ? node->cleanup->node : NULL;
    for (size_t i = 0; cleaner && i < cleaner->inputs.count; i++) {
        const Input *input = &cleaner->inputs.items[i];
        if (node_output(node, input->name) || is_an_output(graph, input->name) ||
            is_extracted(graph, input->name) || !template_needs(cleaner, input) ||
            cleanup_takes_default(graph, cleaner, input))
            continue;
        const char *name = text_quote(arena, input->name);
        error_warn(error, node->cleanup->location,
                   "node %s: its cleanup %s needs the input %s, and no node has such an output",
                   text_quote(arena, node->name), text_quote(arena, cleaner->name), name);
        error_hint(error, "a cleanup follows no \"from\": give %s an output named %s",
                   text_quote(arena, node->name), name);
    }
}
