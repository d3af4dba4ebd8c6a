#include "fuzz/judgement.h"

#include "flow/signature.h"
#include "rpc/error_text.h"

/* More than a pause of the server's would explain. */
#define LEAST_SLOW (750 * MILLISECOND)

static bool has_violation(const Validation *validation, const Violation *violation) {
    LIST_EACH (const Violation, other, &validation->violations)
        if (text_equal(other->path, violation->path) &&
            text_equal(other->message, violation->message))
            return true;
    return false;
}

const Violation *judge_new_violation(const Attempt *attempt, const Attempt *happy) {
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
    if (status_patterns_match(accept, attempt->status, attempt_grpc_code(attempt)))
        return FINDING_NONE;
    if (mode == MODE_NEGATIVE && attempt_accepted(attempt))
        return FINDING_ACCEPTED_INVALID;
    if (mode == MODE_POSITIVE && attempt_refused(attempt))
        return FINDING_REJECTED_VALID;
    return check->undocumented ? FINDING_UNDOCUMENTED_STATUS : FINDING_NONE;
}

/* Whether there is a reason not to hold the finding against the operation. */
static bool is_excused(Arena *arena, const Attempt *attempt, const Judgement *judgement,
                       const Criteria *criteria) {
    /* A login page or "ok": false says nothing of the operation's own answers. */
    if (attempt_accepted(attempt) && criteria->door != DOOR_PASSED &&
        criteria->happy_door == DOOR_PASSED &&
        (criteria->is_from_spec || criteria->door == DOOR_LOGIN))
        return true;
    if (judgement->finding == FINDING_REJECTED_VALID)
        return !criteria->happy->has_outputs;
    if (judgement->finding != FINDING_ACCEPTED_INVALID)
        return false;
    /* Some other operation answered, and this one's rules say nothing about it. */
    if (attempt->operation &&
        openapi_request_changes_route(arena, attempt->operation, attempt->request))
        return true;
    /* A server is free to read a good body whatever its label says. */
    return judgement->violations.count == 1 &&
           string_starts_with(string_of(judgement->violations.items[0]),
                              STRING("header.Content-Type:"));
}

/* Some APIs answer 200 whatever happens, and a crash then shows only in the words of "ok": false.
 */
static bool confesses_crash(Arena *arena, const Case *fuzz_case, const StepResult *result,
                            const Criteria *criteria) {
    const Attempt *attempt = &result->last;
    if (!criteria->reads_refusals || attempt->status / 100 != 2 ||
        criteria->door != DOOR_FORBIDDEN || criteria->happy_door != DOOR_PASSED)
        return false;
    String words = string_of(signature_of(arena, attempt, result->inputs, fuzz_case).text);
    return error_text_status(arena, words) == 500 || error_text_says_internal(arena, words);
}

/* The budget's end cuts a request off too, and that is no sign of anything. */
static void judge_duration(Arena *arena, const Attempt *attempt, const Criteria *criteria,
                           Judgement *judgement) {
    bool is_slow = attempt->duration > LEAST_SLOW + SLOW_FACTOR * criteria->usual &&
                   attempt->retried_on.count == 0;
    if (attempt->is_cut_short && !(is_slow && criteria->is_known_hang)) {
        judgement->finding = FINDING_NONE;
        judgement->is_void = !is_slow;
    }
    if (!is_slow || judgement->finding != FINDING_NONE ||
        !(attempt->is_cut_short || criteria->minds_slow))
        return;
    judgement->finding = FINDING_SLOW;
    judgement->slowness = text_format(arena, "%s %s, and the usual request takes %s",
                                      attempt->response ? "it took" : "it had no answer after",
                                      duration_format(arena, attempt->duration),
                                      duration_format(arena, criteria->usual));
}

Judgement judge_answer(Arena *arena, const Case *fuzz_case, const StepResult *result,
                       const Criteria *criteria) {
    const Attempt *attempt = &result->last, *happy = &criteria->happy->last;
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

    judgement.finding = criteria->is_transient
                            ? FINDING_THROTTLED
                            : find(attempt, happy, judgement.mode, &criteria->accept);
    if (is_excused(arena, attempt, &judgement, criteria))
        judgement.finding = FINDING_NONE;
    if (!criteria->is_transient && confesses_crash(arena, fuzz_case, result, criteria))
        judgement.finding = FINDING_SERVER_ERROR;
    judge_duration(arena, attempt, criteria, &judgement);
    if (criteria->ignore & FINDING_BIT(judgement.finding))
        judgement.finding = FINDING_NONE;
    return judgement;
}
