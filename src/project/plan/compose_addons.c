#include "project/plan/composition.h"
#include "project/plan/markers.h"
#include "project/plan/reads.h"

#include <stdlib.h>

typedef struct {
    const Workflow *workflow;
    size_t listed; /* its position in the recipe */
    Location location;
} Addon;

typedef LIST(Addon) Addons;

static int compare_addons(const void *left, const void *right) {
    const Addon *a = left, *b = right;
    if (a->workflow->priority != b->workflow->priority)
        return a->workflow->priority < b->workflow->priority ? -1 : 1;
    return (a->listed > b->listed) - (a->listed < b->listed);
}

static bool find_addons(const Composition *composition, Addons *addons) {
    const Recipe *recipe = composition->recipe;
    for (size_t i = 0; i < recipe->addons.count; i++) {
        Location location = value_location(value_at(value_get(recipe->selection, "addons"), i));
        const Workflow *workflow = composition_find(composition, recipe->addons.items[i], location);
        if (workflow && workflow->kind != WORKFLOW_ADDON)
            error_set(composition->error, location, "workflow %s is not an addon",
                      text_quote(composition->arena, workflow->name));
        else if (workflow)
            LIST_PUSH(composition->arena, addons, (Addon){workflow, i, location});
    }
    if (addons->count > 1)
        qsort(addons->items, addons->count, sizeof(Addon), compare_addons);
    return addons->count == recipe->addons.count;
}

/* `attached` maps a node's name to the last step of the latest addon attached through it. Gives the
 * position of the anchor and the node that led to it. */
static bool find_anchor(const Composition *composition, const StepGraph *steps, const Map *attached,
                        const Addon *addon, size_t *anchor, const char **through) {
    LIST_EACH (const char *const, node, &addon->workflow->after) {
        const char *chained = map_get_text(attached, *node);
        const IndexList *on_node = step_graph_on_node(steps, *node);
        if (!chained && on_node->count == 0)
            continue;
        *anchor = chained ? step_graph_find(steps, chained) : on_node->items[on_node->count - 1];
        *through = *node;
        return true;
    }
    Arena *arena = composition->arena;
    const char *name = text_quote(arena, addon->workflow->name);
    if (addon->workflow->after.count == 0)
        return error_set(composition->error, addon->workflow->location,
                         "addon %s needs \"after\": the node that it follows", name);
    return error_set(composition->error, addon->location,
                     "addon %s attaches after %s, but the plan has no such step", name,
                     text_printable(arena, names_join(arena, &addon->workflow->after, " or ")));
}

static const char *prefixed_id(void *new_ids, const char *step) {
    return map_get_text(new_ids, step);
}

static void rename_in_steps(const Composition *composition, Steps *steps, Map *new_ids) {
    LIST_EACH (Step, step, steps) {
        step_rename_references(step, prefixed_id, new_ids);
        step_rename_expressions(composition->arena, step, prefixed_id, new_ids, composition->error);
    }
}

static void add_prefix(const Composition *composition, Plan *fragment, size_t number) {
    Map new_ids = {0};
    LIST_EACH (Step, step, &fragment->steps) {
        const char *written = step->id;
        step->id = text_format(composition->arena, "inc%zu_%s", number, written);
        map_put_text(composition->arena, &new_ids, written, step->id);
    }
    rename_in_steps(composition, &fragment->steps, &new_ids);
    rename_in_steps(composition, &fragment->verification, &new_ids);
}

static bool apply_wiring(const Composition *composition, const Wiring *wiring, const char *anchor,
                         StepValue *value) {
    StepReference from;
    if (text_equal(wiring->source, "MANUAL")) {
        marker_clear(value);
        return true;
    }
    if (!step_reference_parse(composition->arena, wiring->source, wiring->location, &from))
        return error_set(composition->error, wiring->location,
                         "a wire must be step.output, $after.output or MANUAL, not %s",
                         text_quote(composition->arena, wiring->source));
    if (text_equal(from.step, "$after"))
        from.step = anchor;
    marker_wire(value, from);
    return true;
}

static bool wire_steps(const Composition *composition, StepGraph *plan_steps, const Workflow *addon,
                       const char *anchor, Steps *steps) {
    bool ok = true;
    LIST_EACH (Step, step, steps) {
        LIST_EACH (StepValue, value, &step->values)
            LIST_EACH (const Wiring, wiring, &addon->wire)
                if (text_equal(wiring->input, value->input) && marker_of(value) != MARKER_NONE)
                    ok &= apply_wiring(composition, wiring, anchor, value);
        markers_wire(composition->graph, plan_steps, step, NOT_FOUND, plan_steps->count);
    }
    return ok;
}

static bool attach(Composition *composition, const Addon *addon, size_t number, Map *attached) {
    Arena *arena = composition->arena;
    StepGraph steps = step_graph_create(arena, &composition->plan->steps);
    size_t position = 0;
    const char *through = NULL;
    if (!find_anchor(composition, &steps, attached, addon, &position, &through))
        return false;
    Plan *fragment = workflow_load(arena, composition->graph, addon->workflow, composition->error);
    if (!fragment)
        return false;
    add_prefix(composition, fragment, number);
    Dependency anchor = {steps.steps[position].id, addon->location};
    if (!wire_steps(composition, &steps, addon->workflow, anchor.step, &fragment->steps) ||
        !wire_steps(composition, &steps, addon->workflow, anchor.step, &fragment->verification))
        return false;
    composition_splice(composition, fragment, position + 1, 0,
                       &(Dependencies){.items = &anchor, .count = 1});
    map_put_text(arena, attached, through, fragment->steps.items[fragment->steps.count - 1].id);
    return true;
}

bool compose_addons(Composition *composition) {
    Addons addons = {0};
    if (!find_addons(composition, &addons))
        return false;
    Map attached = {0};
    for (size_t i = 0; i < addons.count; i++)
        if (!attach(composition, &addons.items[i], i, &attached))
            return false;
    return true;
}

static void clear_optional_markers(Step *step) {
    LIST_EACH (StepValue, value, &step->values)
        if (marker_of(value) == MARKER_OPTIONAL)
            marker_clear(value);
}

void compose_remaining_markers(Composition *composition) {
    Plan *plan = composition->plan;
    StepGraph steps = step_graph_build(composition->arena, &plan->steps);
    for (size_t i = 0; i < plan->steps.count; i++) {
        Step *step = &plan->steps.items[i];
        markers_wire(composition->graph, &steps, step, i, i);
        clear_optional_markers(step);
        Reads reads = step_reads(composition->arena, step);
        LIST_EACH (const Read, read, &reads)
            LIST_PUSH(composition->arena, &step->depends_on,
                      (Dependency){read->reference.step, read->reference.location});
    }
    LIST_EACH (Step, step, &plan->verification) {
        markers_wire(composition->graph, &steps, step, NOT_FOUND, plan->steps.count);
        clear_optional_markers(step);
    }
}
