#include "project/plan/step.h"

const char *step_target(const Step *step, const char *written) {
    const char *bound = map_get_text(&step->bound_names, written);
    const char *id = bound ? bound : written;
    const char *clone = step->clone_ids ? map_get_text(step->clone_ids, id) : NULL;
    return clone ? clone : id;
}

const StepValue *step_value(const Step *step, const char *input) {
    LIST_EACH (const StepValue, value, &step->values)
        if (text_equal(value->input, input))
            return value;
    return NULL;
}

const Selection *step_selection(const Step *step, const char *name) {
    LIST_EACH (const Selection, selection, &step->selections)
        if (text_equal(selection->name, name))
            return selection;
    return NULL;
}

void step_set_value(Arena *arena, Step *step, StepValue value) {
    LIST_EACH (StepValue, existing, &step->values) {
        if (text_equal(existing->input, value.input)) {
            *existing = value;
            return;
        }
    }
    LIST_PUSH(arena, &step->values, value);
}

#define OWN_ITEMS(arena, list)                                                                     \
    ((list)->capacity = (list)->count,                                                             \
     (list)->items = (list)->count ? arena_duplicate((arena), (list)->items,                       \
                                                     (list)->count * sizeof(*(list)->items))       \
                                   : NULL)

Step step_copy(Arena *arena, const Step *step) {
    Step copy = *step;
    OWN_ITEMS(arena, &copy.depends_on);
    OWN_ITEMS(arena, &copy.values);
    OWN_ITEMS(arena, &copy.selections);
    copy.bound_names = (Map){0};
    MAP_EACH (entry, &step->bound_names)
        map_put(arena, &copy.bound_names, entry->key, entry->value);
    return copy;
}

bool input_is_fresh(const Step *step, size_t input) {
    const ValueSource *source = step->feeds ? step->feeds[input].source : NULL;
    return source && source->literal.expression && expression_is_fresh(source->literal.expression);
}

bool step_is_negative(const Step *step) {
    return step->expect_failure || step->raw_body.length > 0;
}

const char *step_label(Arena *arena, const Step *step) {
    const char *id = text_quote(arena, step->id);
    if (!step->node_name || text_equal(step->id, step->node_name))
        return text_format(arena, "step %s", id);
    return text_format(arena, "step %s (%s)", id, text_printable(arena, step->node_name));
}

bool assertion_expects_success(const Assertion *assertion) {
    return assertion->type == ASSERTION_STATUS && assertion->expect && assertion->status.high < 400;
}

int64_t known_issue_days_left(const KnownIssue *issue, Date today) {
    return date_to_days(issue->until) - date_to_days(today);
}
