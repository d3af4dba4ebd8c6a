#include "project/plan/composition.h"
#include "project/plan/markers.h"
#include "project/plan/reads.h"

static const Workflow *choose_option(const Composition *composition, const WorkflowSlot *slot) {
    Arena *arena = composition->arena;
    SlotChoice chosen = {slot->name, slot->default_option, slot->location};
    LIST_EACH (const SlotChoice, choice, &composition->recipe->choices)
        if (text_equal(choice->slot, slot->name))
            chosen = *choice;
    const char *options = text_printable(arena, names_join(arena, &slot->options, ", "));
    if (!chosen.option) {
        error_set(composition->error,
                  decode_value_location(composition->recipe->selection, "choices"),
                  "slot %s has no default, and the recipe makes no choice for it",
                  text_quote(arena, slot->name));
        error_hint(composition->error, "under \"choices\", give it one of: %s", options);
        return NULL;
    }
    const Workflow *option = composition_find(composition, chosen.option, chosen.location);
    if (option && !slot_offers(composition->graph, slot, option)) {
        error_warn(composition->error, chosen.location, "%s is not an option of slot %s",
                   text_quote(arena, option->name), text_quote(arena, slot->name));
        error_hint(composition->error, "its options are: %s", options);
    }
    return option;
}

static const Step *find_marker(const Composition *composition, const WorkflowSlot *slot) {
    LIST_EACH (const Step, step, &composition->plan->steps)
        if (text_equal(step->slot, slot->name))
            return step;
    error_set(composition->error, slot->location,
              "the template of workflow %s has no marker for slot %s",
              text_quote(composition->arena, composition->base->name),
              text_quote(composition->arena, slot->name));
    error_hint(composition->error, "add a step that has only the key \"slot\" where it belongs");
    return NULL;
}

/* Notes in `last_steps` the ID of the step that stands for the slot. */
static bool fill_slot(Composition *composition, const WorkflowSlot *slot, Map *last_steps) {
    Arena *arena = composition->arena;
    const Workflow *option = choose_option(composition, slot);
    const Step *marker = option ? find_marker(composition, slot) : NULL;
    Plan *fragment =
        marker ? workflow_load(arena, composition->graph, option, composition->error) : NULL;
    if (!fragment)
        return false;
    composition_splice(composition, fragment, (size_t)(marker - composition->plan->steps.items), 1,
                       &marker->depends_on);
    map_put_text(arena, last_steps, slot->name,
                 fragment->steps.items[fragment->steps.count - 1].id);
    LIST_PUSH(arena, &composition->options, option);
    return true;
}

static bool fill_slots(Composition *composition) {
    Map last_steps = {0};
    bool ok = true;
    LIST_EACH (const WorkflowSlot, slot, &composition->base->slots)
        ok &= fill_slot(composition, slot, &last_steps);
    if (!ok)
        return false;
    LIST_EACH (Step, step, &composition->plan->steps) {
        if (step->slot)
            return error_set(composition->error, step->node_location,
                             "slot %s has more than one marker",
                             text_quote(composition->arena, step->slot));
        LIST_EACH (Dependency, dependency, &step->depends_on) {
            const char *last = map_get_text(&last_steps, dependency->step);
            dependency->step = last ? last : dependency->step;
        }
    }
    return true;
}

typedef struct {
    StepGraph *steps;
    size_t consumer;
} Binding;

/* An expression names a step first, and only then a node. */
static const char *bind_expression(void *state, const char *name) {
    const Binding *binding = state;
    if (step_graph_find(binding->steps, name) != NOT_FOUND)
        return NULL;
    size_t bound = step_graph_bind(binding->steps, binding->consumer, name);
    return bound == NOT_FOUND ? NULL : binding->steps->steps[bound].id;
}

static void inject(Composition *composition, StepGraph *steps, const Injection *injection) {
    Arena *arena = composition->arena;
    if (injection->value.from.step)
        map_put_pointer(arena, &composition->unbound, injection->value.from.step, injection);
    for (size_t i = 0; i < steps->count; i++) {
        Step *step = &steps->steps[i];
        const StepValue *entry = step_value(step, injection->input);
        if (!node_input(graph_node(composition->graph, step->node_name), injection->input) ||
            (entry && (entry->source.locked || value_source_has_source(&entry->source))))
            continue;
        StepValue value = {injection->input, injection->value, injection->value.location};
        source_rename_expressions(arena, &value.source, bind_expression, &(Binding){steps, i},
                                  composition->error);
        step_set_value(arena, step, value);
    }
}

/* Builds its graph without the injected references, so that no binding depends on another. */
void compose_bind_injections(Composition *composition) {
    typedef struct {
        size_t step;
        StepReference *from;
        const char *node_name;
    } Pending;
    LIST(Pending) pending = {0};
    const Steps *listed = &composition->plan->steps;
    for (size_t i = 0; i < listed->count; i++) {
        LIST_EACH (StepValue, value, &listed->items[i].values) {
            StepReference *from = &value->source.from;
            if (!from->step || !map_get_pointer(&composition->unbound, from->step))
                continue;
            LIST_PUSH(composition->arena, &pending, (Pending){i, from, from->step});
            from->step = NULL;
        }
    }
    StepGraph steps = step_graph_build(composition->arena, listed);
    LIST_EACH (const Pending, entry, &pending) {
        size_t bound = step_graph_bind(&steps, entry->step, entry->node_name);
        entry->from->step = bound == NOT_FOUND ? entry->node_name : listed->items[bound].id;
    }
}

bool compose_slots(Composition *composition) {
    if (composition->base->slots.count == 0)
        return true;
    if (!fill_slots(composition))
        return false;
    Plan *plan = composition->plan;
    StepGraph steps = step_graph_build(composition->arena, &plan->steps);
    LIST_EACH (const Workflow *const, option, &composition->options)
        LIST_EACH (const Injection, injection, &(*option)->inject)
            if (value_source_has_source(&injection->value))
                inject(composition, &steps, injection);
    compose_bind_injections(composition);

    steps = step_graph_build(composition->arena, &plan->steps);
    for (size_t i = 0; i < plan->steps.count; i++)
        markers_wire(composition->graph, &steps, &plan->steps.items[i], i, plan->steps.count);
    LIST_EACH (Step, step, &plan->verification)
        markers_wire(composition->graph, &steps, step, NOT_FOUND, plan->steps.count);
    return true;
}
