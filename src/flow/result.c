#include "flow/result.h"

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
