/* Whether the workflows of a graph fit together, whichever of them a recipe picks. */
#include "project/plan/checks.h"
#include "project/plan/markers.h"
#include "project/plan/recipe.h"
#include "project/plan/validate.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Plan **templates; /* for each workflow; NULL if it did not load */
    Error *error;
} Workflows;

/* One marker: who asks, and for what. */
typedef struct {
    const Workflow *workflow;
    const Step *step;
    const StepValue *value;
} Wish;

static const Plan *template_of(const Workflows *all, const Workflow *workflow) {
    return workflow ? all->templates[workflow - all->graph->workflows.items] : NULL;
}

/* A template that did not load has been reported, so it gets the benefit of the doubt. */
static bool produces(const Workflows *all, const Workflow *workflow, const Wish *wish) {
    const Plan *plan = template_of(all, workflow);
    if (!plan)
        return true;
    LIST_EACH (const Step, step, &plan->steps)
        if (step != wish->step && marker_is_fed_by(all->graph, step, wish->value->input))
            return true;
    return false;
}

static size_t count_producing_options(const Workflows *all, const WorkflowSlot *slot,
                                      const Wish *wish) {
    size_t count = 0;
    LIST_EACH (const char *const, name, &slot->options)
        count += produces(all, graph_workflow(all->graph, *name), wish);
    return count;
}

/* An addon must work with every option of a slot. An option never meets its alternatives. */
static bool base_feeds(const Workflows *all, const Workflow *base, const Wish *wish) {
    LIST_EACH (const WorkflowSlot, slot, &base->slots) {
        size_t producing = count_producing_options(all, slot, wish);
        if (producing > 0 && !slot_offers(all->graph, slot, wish->workflow) &&
            (wish->workflow->kind != WORKFLOW_ADDON || producing == slot->options.count))
            return true;
    }
    return produces(all, base, wish);
}

static bool holds_anchor(const Workflows *all, const Workflow *workflow, const Workflow *addon) {
    const Plan *plan = template_of(all, workflow);
    if (plan)
        LIST_EACH (const Step, step, &plan->steps)
            if (step->node_name && names_contain(&addon->after, step->node_name))
                return true;
    return false;
}

/* Whether a recipe on `base` can take in `part`. */
static bool can_join(const Workflows *all, const Workflow *base, const Workflow *part) {
    if (base->kind != WORKFLOW_BASE || part->kind == WORKFLOW_BASE)
        return base == part && base->kind == WORKFLOW_BASE;
    bool is_addon = part->kind == WORKFLOW_ADDON;
    LIST_EACH (const WorkflowSlot, slot, &base->slots) {
        LIST_EACH (const char *const, name, &slot->options) {
            const Workflow *option = graph_workflow(all->graph, *name);
            if (is_addon ? holds_anchor(all, option, part) : option == part)
                return true;
        }
    }
    return is_addon && holds_anchor(all, base, part);
}

static bool is_wired(const Wish *wish) {
    LIST_EACH (const Wiring, wiring, &wish->workflow->wire)
        if (text_equal(wiring->input, wish->value->input))
            return wish->workflow->kind == WORKFLOW_ADDON;
    return false;
}

static void hint_at_addons(const Workflows *all, const Workflow *base, const Wish *wish) {
    NameList addons = {0};
    LIST_EACH (const Workflow, addon, &all->graph->workflows)
        if (addon->kind == WORKFLOW_ADDON && can_join(all, base, addon) &&
            produces(all, addon, wish))
            LIST_PUSH(all->arena, &addons, text_quote(all->arena, addon->name));
    if (addons.count > 0)
        error_hint(all->error, "only with the addon %s is it fed; AUTOWIRE? would make it optional",
                   names_join(all->arena, &addons, " or "));
    else
        error_hint(all->error, "add a step that has an output of that name, or give it a value");
}

static void check_required_marker(const Workflows *all, const Wish *wish) {
    if (is_wired(wish) || produces(all, wish->workflow, wish))
        return;
    const Workflow *unfed_in = NULL;
    LIST_EACH (const Workflow, base, &all->graph->workflows) {
        if (!can_join(all, base, wish->workflow))
            continue;
        if (base_feeds(all, base, wish))
            return;
        unfed_in = unfed_in ? unfed_in : base;
    }
    if (!unfed_in)
        return;
    error_warn(all->error, wish->value->location,
               "nothing in workflow %s feeds the AUTOWIRE input %s of %s",
               text_quote(all->arena, unfed_in->name), text_quote(all->arena, wish->value->input),
               step_label(all->arena, wish->step));
    hint_at_addons(all, unfed_in, wish);
}

static void check_optional_marker(const Workflows *all, const Wish *wish) {
    const Input *input =
        node_input(graph_node(all->graph, wish->step->node_name), wish->value->input);
    if (input && !input->optional && !value_source_has_source(&input->default_value))
        error_warn(all->error, wish->value->location,
                   "AUTOWIRE? may leave %s unset, but it is required and has no default",
                   text_quote(all->arena, input->name));
}

static void check_markers(const Workflows *all, const Workflow *workflow) {
    LIST_EACH (const Step, step, &template_of(all, workflow)->steps) {
        if (step->slot)
            continue;
        LIST_EACH (const StepValue, value, &step->values) {
            const Wish wish = {workflow, step, value};
            if (marker_of(value) == MARKER_REQUIRED)
                check_required_marker(all, &wish);
            else if (marker_of(value) == MARKER_OPTIONAL)
                check_optional_marker(all, &wish);
        }
    }
}

bool workflows_check(Arena *arena, const Graph *graph, Error *error) {
    size_t errors = error->error_count;
    const Workflows all = {arena, graph, ARENA_ARRAY(arena, const Plan *, graph->workflows.count),
                           error};
    for (size_t i = 0; i < graph->workflows.count; i++) {
        const Workflow *workflow = &graph->workflows.items[i];
        /* One without a template only describes a flow; no recipe can pick it. */
        if (workflow->template_path)
            all.templates[i] = workflow_load(arena, graph, workflow, error);
        if (workflow->kind == WORKFLOW_ADDON)
            LIST_EACH (const char *const, node, &workflow->after)
                validate_node(graph, *node, workflow->location, error);
    }
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        if (template_of(&all, workflow))
            check_markers(&all, workflow);
    return error->error_count == errors;
}
