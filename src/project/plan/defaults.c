#include "project/plan/defaults.h"

#include "project/plan/reads.h"

static const char *bound_id(const Defaults *defaults, size_t position, const char *node_name) {
    size_t bound = step_graph_bind(defaults->written, position, node_name);
    return bound == NOT_FOUND ? node_name : defaults->written->steps[bound].id;
}

/* A `from` names a node first; an expression names a step first. */
static void bind_nodes(const Defaults *defaults, Step *step, size_t position, StepValue *value) {
    if (value->source.from.step)
        value->source.from.step = bound_id(defaults, position, value->source.from.step);
    Reads reads = {0};
    reads_add_value(defaults->arena, value, &reads);
    LIST_EACH (const Read, read, &reads) {
        const char *name = read->reference.step;
        if (read->kind == READ_EXPRESSION && step_graph_find(defaults->written, name) == NOT_FOUND)
            map_put_text(defaults->arena, &step->bound_names, name,
                         bound_id(defaults, position, name));
    }
}

/* `entry` is NULL, or one without a source. */
static FeedKind weigh(const Step *step, const Input *input, const StepValue *entry,
                      const ValueSource *fallback) {
    bool has_default = value_source_has_source(fallback);
    if (!entry && has_default)
        return FEED_SOURCE;
    if (!entry)
        return step->role == STEP_VERIFICATION ? FEED_BY_NAME : FEED_NOTHING;
    if (input->optional)
        return FEED_SKIPPED;
    if (!has_default)
        return FEED_MISSING;
    return value_source_is_plain_literal(fallback) ? FEED_SOURCE : FEED_SKIPPED;
}

/* For each input of the node, the position of its entry in `values` plus one, or 0. */
static size_t *locate_entries(Arena *arena, const Step *step) {
    size_t *entries = ARENA_ARRAY(arena, size_t, step->node->inputs.count);
    for (size_t i = 0; i < step->values.count; i++) {
        const Input *input = node_input(step->node, step->values.items[i].input);
        if (input)
            entries[input - step->node->inputs.items] = i + 1;
    }
    return entries;
}

void defaults_merge(const Defaults *defaults, Step *step, size_t position) {
    const Node *node = step->node;
    if (!node)
        return;
    size_t *entries = locate_entries(defaults->arena, step);
    Feed *feeds = ARENA_ARRAY(defaults->arena, Feed, node->inputs.count);
    for (size_t i = 0; i < node->inputs.count; i++) {
        const Input *input = &node->inputs.items[i];
        StepValue *entry = entries[i] ? &step->values.items[entries[i] - 1] : NULL;
        feeds[i].kind = FEED_SOURCE;
        if (entry && value_source_has_source(&entry->source))
            continue;
        StepValue taken = {input->name, layers_default(&defaults->layers, node, input),
                           step->location};
        feeds[i].kind = weigh(step, input, entry, &taken.source);
        if (feeds[i].kind != FEED_SOURCE)
            continue;
        bind_nodes(defaults, step, position, &taken);
        if (entry) {
            *entry = taken;
        } else {
            LIST_PUSH(defaults->arena, &step->values, taken);
            entries[i] = step->values.count;
        }
    }
    /* Only now has the list stopped moving. */
    for (size_t i = 0; i < node->inputs.count; i++)
        if (feeds[i].kind == FEED_SOURCE)
            feeds[i].source = &step->values.items[entries[i] - 1].source;
    step->feeds = feeds;
}
