#include "fuzz/plan_step.h"

#include "project/plan/encode.h"

static void turn_to_copy(const Scope *scope, const char **step_id) {
    const StepResult *result = *step_id ? scope_find(scope, *step_id) : NULL;
    if (result)
        *step_id = result->id;
}

const Value *plan_step_record(Arena *arena, const Scope *scope, const Case *fuzz_case,
                              const StepResult *result) {
    const Step *original = result->step;
    Step step = {.id = result->id,
                 .node_name = original->node_name,
                 .node = original->node,
                 .retry = original->retry,
                 .redirects = original->redirects};
    if (!result->is_case) {
        step.assertions = original->assertions;
        step.repeat = original->repeat;
        step.expect_failure = original->expect_failure;
        step.raw_body = original->raw_body;
    }
    LIST_EACH (const Dependency, written, &original->depends_on) {
        Dependency dependency = *written;
        turn_to_copy(scope, &dependency.step);
        LIST_PUSH(arena, &step.depends_on, dependency);
    }
    LIST_EACH (const Selection, written, &original->selections) {
        Selection selection = *written;
        turn_to_copy(scope, &selection.from.step);
        LIST_PUSH(arena, &step.selections, selection);
    }
    const Case *forced = result->is_case && fuzz_case->value ? fuzz_case : NULL;
    LIST_EACH (const StepValue, written, &original->values) {
        StepValue value = *written;
        turn_to_copy(scope, &value.source.from.step);
        turn_to_copy(scope, &value.source.from_input.step);
        if (!forced || !text_equal(value.input, forced->input))
            LIST_PUSH(arena, &step.values, value);
    }
    if (forced)
        LIST_PUSH(arena, &step.values,
                  (StepValue){forced->input, {.literal = {forced->value}, .raw = true}});
    return step_encode(arena, &step, PLAN_FORM_ARCHIVE);
}
