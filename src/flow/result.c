#include "flow/result.h"

bool attempt_accepted(const Attempt *attempt) {
    return attempt->response && !attempt->body_error && attempt->status / 100 == 2;
}

bool attempt_refused(const Attempt *attempt) {
    if (attempt->body_error && attempt->body_error->status == 0)
        return true;
    return attempt->response && attempt->status / 100 == 4 && attempt->status != 429;
}

bool attempt_is_stale(const Attempt *attempt) {
    if (attempt->body_error && attempt->body_error->rule->stale)
        return true;
    return attempt->response && attempt->response->status == 410;
}

bool attempt_may_have_changed_state(const Attempt *attempt) {
    if (!attempt->response)
        return attempt->request && wire_failure_was_sent(attempt->failure);
    return !attempt_refused(attempt) && attempt->status != 429;
}

const char *attempt_status_text(Arena *arena, const Attempt *attempt) {
    if (!attempt->response)
        return "no response";
    return attempt->response->grpc_code ? attempt->response->grpc_code
                                        : text_format(arena, "%d", attempt->status);
}

bool step_result_fails_as_expected(const StepResult *result) {
    const Attempt *attempt = &result->last;
    return result->expect_failure && attempt->response &&
           status_patterns_match(&result->expect_failure->statuses, attempt->status,
                                 attempt_grpc_code(attempt));
}

const StepResult *step_result_keep(Arena *arena, const StepResult *result) {
    StepResult *kept = ARENA_NEW(arena, StepResult);
    *kept = (StepResult){
        .step = result->step,
        .id = text_copy(arena, result->id),
        .is_case = result->is_case,
        .inputs = value_copy(arena, result->inputs),
        .last = {.status = result->last.status, .outputs = value_copy(arena, result->last.outputs)},
        .verdict = result->verdict,
        .has_outputs = result->has_outputs,
        .only_checks_failed = result->only_checks_failed,
        .is_covered = result->is_covered,
    };
    return kept;
}
