#include "project/plan/markers.h"

Marker marker_of(const StepValue *value) {
    const Value *literal = value->source.raw ? NULL : value->source.literal.written;
    if (value_is_text(literal, "AUTOWIRE") || value_is_text(literal, "PLACEHOLDER"))
        return MARKER_REQUIRED;
    return value_is_text(literal, "AUTOWIRE?") ? MARKER_OPTIONAL : MARKER_NONE;
}

bool marker_is_fed_by(const Graph *graph, const Step *step, const char *input) {
    const Node *node = graph_node(graph, step->node_name);
    return node && !step->expect_failure && node_output(node, input);
}

void marker_wire(StepValue *value, StepReference from) {
    value->source.literal = (Literal){0};
    value->source.from = from;
}

static size_t find_producer(const Graph *graph, StepGraph *steps, size_t consumer, size_t limit,
                            const char *input) {
    for (size_t i = limit; i-- > 0;)
        if (marker_is_fed_by(graph, &steps->steps[i], input) &&
            (consumer == NOT_FOUND || !step_graph_depends(steps, i, consumer)))
            return i;
    return NOT_FOUND;
}

void markers_wire(const Graph *graph, StepGraph *steps, Step *step, size_t position, size_t limit) {
    LIST_EACH (StepValue, value, &step->values) {
        if (marker_of(value) == MARKER_NONE)
            continue;
        size_t producer = find_producer(graph, steps, position, limit, value->input);
        if (producer == NOT_FOUND)
            continue;
        marker_wire(value,
                    (StepReference){steps->steps[producer].id, value->input, value->location});
        if (position != NOT_FOUND)
            step_graph_link(steps, position, producer);
    }
}

void marker_clear(StepValue *value) {
    value->source = (ValueSource){.locked = value->source.locked, .location = value->location};
}
