#include "fuzz/plan.h"

const StepResult *plan_happy_result(const FuzzedPlan *plan, size_t step) {
    static const StepResult to_come = {.has_outputs = true};
    const PlanRun *run = plan->run;
    const StepResult *result = scope_find(&run->scope, plan->topology.vertices[step].step->id);
    if (result || plan->is_over)
        return result;
    const Step *checkpoint =
        run->stop_after ? instance_step(run->flow->instance, run->stop_after) : NULL;
    return checkpoint && checkpoint->index < step ? NULL : &to_come;
}

void plan_warn(const FuzzedPlan *plan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(plan->arena, format, arguments);
    va_end(arguments);
    reporter_emit(plan->run->flow->reporter,
                  &(Event){.kind = EVENT_WARNING, .section = SECTION_FUZZ, .text = text});
}

bool plan_got_past(const FuzzedPlan *plan, const StepResult *result) {
    int status = result->last.status;
    if (status < 500 || error_category_of_status(status) != CATEGORY_TRANSIENT)
        return false;
    LIST_EACH (const StepResult *const, happy, &plan->run->scope.results)
        if ((*happy)->step->node == result->step->node &&
            names_contain(&(*happy)->last.retried_on, error_category_name(CATEGORY_TRANSIENT)))
            return true;
    return false;
}

bool plan_step_broke(const FuzzedPlan *plan, const StepResult *result) {
    if (!result || !result->last.response)
        return result && attempt_may_have_changed_state(&result->last);
    return result->last.status >= 500 && !plan_got_past(plan, result);
}
