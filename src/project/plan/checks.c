#include "project/plan/checks.h"

#include "project/plan/markers.h"

static size_t check_pools(const Steps *steps, const Domain *domain, Error *error) {
    size_t count = 0;
    LIST_EACH (const Step, step, steps) {
        LIST_EACH (const StepValue, value, &step->values) {
            if (!value->source.pool_ref)
                continue;
            domain_pool(domain, value->source.pool_ref, value->source.location, error);
            count++;
        }
    }
    return count;
}

size_t plan_check_pools(const Plan *plan, const Domain *domain, Error *error) {
    size_t count = check_pools(&plan->steps, domain, error);
    return count + check_pools(&plan->verification, domain, error);
}

static bool is_unfed(const Step *step, const Node *node, const Input *input,
                     const LayerStack *layers) {
    const StepValue *entry = step_value(step, input->name);
    if (entry && value_source_has_source(&entry->source))
        return marker_of(entry) != MARKER_NONE;
    ValueSource fallback = layers_default(layers, node, input);
    return !input->optional && !value_source_has_source(&fallback);
}

UnfedInputs plan_unfed_inputs(Arena *arena, const Graph *graph, const Plan *plan,
                              const LayerStack *layers) {
    UnfedInputs unfed = {0};
    LIST_EACH (const Step, step, &plan->steps) {
        const Node *node = graph_node(graph, step->node_name);
        if (!node)
            continue;
        LIST_EACH (const Input, input, &node->inputs)
            if (is_unfed(step, node, input, layers))
                LIST_PUSH(arena, &unfed, (UnfedInput){step, input});
    }
    return unfed;
}

PlanIssues plan_known_issues(Arena *arena, const Plan *plan) {
    PlanIssues issues = {0};
    if (plan->known_issue)
        LIST_PUSH(arena, &issues, (PlanIssue){NULL, plan->known_issue});
    LIST_EACH (const Step, step, &plan->steps)
        if (step->known_issue)
            LIST_PUSH(arena, &issues, (PlanIssue){step->id, step->known_issue});
    return issues;
}
