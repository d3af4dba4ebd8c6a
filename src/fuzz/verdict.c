#include "fuzz/verdict.h"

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

static bool has_violation(const Validation *validation, const Violation *violation) {
    LIST_EACH (const Violation, other, &validation->violations)
        if (text_equal(other->path, violation->path) &&
            text_equal(other->message, violation->message))
            return true;
    return false;
}

const Violation *attempt_new_violation(const Attempt *attempt, const Attempt *happy) {
    if (attempt->response_check.undocumented)
        return NULL;
    LIST_EACH (const Violation, violation, &attempt->response_check.validation.violations)
        if (!has_violation(&happy->response_check.validation, violation) &&
            !violation_is_shared_format_flaw(violation, &happy->response_check.validation))
            return violation;
    return NULL;
}

static Finding find(const Attempt *attempt, const Attempt *happy, CaseMode mode,
                    const StatusPatterns *accept) {
    const ResponseCheck *check = &attempt->response_check;
    if (!attempt->response)
        return attempt_may_have_changed_state(attempt) ? FINDING_NO_RESPONSE : FINDING_NOT_SENT;
    if (attempt->status >= 500)
        return FINDING_SERVER_ERROR;
    if (attempt->status == 429)
        return FINDING_THROTTLED;
    if (!check->undocumented &&
        validation_case_fault(&check->validation, &happy->response_check.validation))
        return FINDING_SCHEMA_VIOLATION;
    const char *grpc_code = attempt_grpc_code(attempt);
    if (status_patterns_match(accept, attempt->status, grpc_code))
        return FINDING_NONE;
    if (mode == MODE_NEGATIVE && attempt_accepted(attempt))
        return FINDING_ACCEPTED_INVALID;
    if (mode == MODE_POSITIVE && attempt_refused(attempt))
        return FINDING_REJECTED_VALID;
    return check->undocumented ? FINDING_UNDOCUMENTED_STATUS : FINDING_NONE;
}

Judgement verdict_judge(Arena *arena, const Case *fuzz_case, const StepResult *result,
                        const Attempt *happy, const StatusPatterns *accept) {
    const Attempt *attempt = &result->last;
    Judgement judgement = {.mode = fuzz_case->mode};
    LIST_EACH (const Violation, violation, &attempt->request_check.violations) {
        if (has_violation(&happy->request_check, violation))
            continue;
        const char *text = violation_text(arena, violation);
        LIST_PUSH(arena, &judgement.violations, text);
    }
    if (judgement.violations.count > 0)
        judgement.mode = MODE_NEGATIVE;
    else if (judgement.mode == MODE_POSITIVE && fuzz_case->value && result->breaks_constraint)
        judgement.mode = MODE_EDGE;
    judgement.finding = find(attempt, happy, judgement.mode, accept);

    /* Some other operation answered, and this one's rules say nothing about it. */
    if (judgement.finding == FINDING_ACCEPTED_INVALID && attempt->operation &&
        openapi_request_changes_route(arena, attempt->operation, attempt->request))
        judgement.finding = FINDING_NONE;
    /* A server is free to read a good body whatever its label says. */
    if (judgement.finding == FINDING_ACCEPTED_INVALID && judgement.violations.count == 1 &&
        string_starts_with(string_of(judgement.violations.items[0]),
                           STRING("header.Content-Type:")))
        judgement.finding = FINDING_NONE;
    return judgement;
}

const char *attempt_status_text(Arena *arena, const Attempt *attempt) {
    if (!attempt->response)
        return "no response";
    return attempt->response->grpc_code ? attempt->response->grpc_code
                                        : text_format(arena, "%d", attempt->status);
}
