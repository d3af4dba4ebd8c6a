#include "project/plan/composition.h"
#include "project/plan/step_graph.h"

static Step *find_target(const Composition *composition, const StepGraph *steps,
                         const StepReference *target) {
    Arena *arena = composition->arena;
    Step *step = map_get_text(&steps->by_id, target->step);
    if (step)
        return step;
    error_set(composition->error, target->location, "the override names the unknown step %s",
              text_quote(arena, target->step));
    if (composition->error->problems.count <= DECODE_HINT_LIMIT) {
        NameList ids = decode_map_keys(arena, &steps->by_id);
        error_hint(composition->error, "the plan's steps are: %s",
                   text_printable(arena, names_join(arena, &ids, ", ")));
    }
    return NULL;
}

static void override_value(Arena *arena, Step *step, const ValueOverride *override) {
    const StepValue *entry = step_value(step, override->target.name);
    ValueSource source = {.literal = override->literal, .location = override->target.location};
    if (entry)
        source.constraint = entry->source.constraint;
    step_set_value(arena, step, (StepValue){override->target.name, source, source.location});
}

/* The named selection, else a fresh copy of the input's inline one; NULL if there is neither. */
static Selection *changeable_selection(Arena *arena, Step *step, const char *name) {
    LIST_EACH (Selection, selection, &step->selections)
        if (text_equal(selection->name, name))
            return selection;
    LIST_EACH (StepValue, value, &step->values) {
        if (text_equal(value->input, name) && value->source.select) {
            Selection *select = arena_duplicate(arena, value->source.select, sizeof *select);
            value->source.select = select;
            return select;
        }
    }
    return NULL;
}

static void override_selection(const Composition *composition, Step *step,
                               const SelectionOverride *override) {
    Arena *arena = composition->arena;
    Selection *selection = changeable_selection(arena, step, override->target.name);
    if (!selection) {
        error_warn(composition->error, override->target.location,
                   "%s has no selection %s, so this override is ignored", step_label(arena, step),
                   text_quote(arena, override->target.name));
        return;
    }
    const Selection *changes = &override->changes;
    selection->location = override->target.location;
    if (changes->strategy != STRATEGY_UNSET)
        selection->strategy = changes->strategy;
    if (changes->filter)
        selection->filter = changes->filter;
    if (changes->sort_field)
        selection->sort_field = changes->sort_field;
    if (changes->index)
        selection->index = changes->index;
    if (changes->on_tie != TIE_UNSET)
        selection->on_tie = changes->on_tie;
}

bool compose_overrides(Composition *composition) {
    Arena *arena = composition->arena;
    const Recipe *recipe = composition->recipe;
    size_t errors = composition->error->error_count;
    StepGraph steps = step_graph_create(arena, &composition->plan->steps);
    LIST_EACH (const ValueOverride, override, &recipe->values) {
        Step *step = find_target(composition, &steps, &override->target);
        if (step)
            override_value(arena, step, override);
    }
    LIST_EACH (const SelectionOverride, override, &recipe->selections) {
        Step *step = find_target(composition, &steps, &override->target);
        if (step)
            override_selection(composition, step, override);
    }
    LIST_EACH (const AssertionOverride, override, &recipe->assertions) {
        Step *step = find_target(composition, &steps, &override->target);
        if (step)
            LIST_EACH (const Assertion, assertion, &override->assertions)
                LIST_PUSH(arena, &step->assertions, *assertion);
    }
    return composition->error->error_count == errors;
}
