#include "fuzz/causes/symptom.h"

#include "flow/signature.h"

const char *symptom_without_indexes(Arena *arena, const char *text) {
    Buffer out = {.arena = arena};
    for (const char *c = text; *c; c++) {
        buffer_add_byte(&out, *c);
        if (*c == '[')
            c += strspn(c + 1, "0123456789");
    }
    return buffer_text(&out);
}

const Violation *answer_violation(StepAnswer answer) {
    const Attempt *attempt = &answer.result->last;
    const Validation *validation = &attempt->response_check.validation;
    if (attempt->status >= 500 || validation->violations.count == 0)
        return NULL;
    const Violation *fresh = answer.happy ? judge_new_violation(attempt, answer.happy) : NULL;
    /* A wrong Content-Type is on every answer, and would hide what is wrong with this one. */
    bool is_mislabelled = validation->violations.count > 1 &&
                          text_equal(validation->violations.items[0].path, "header.Content-Type");
    return fresh ? fresh : &validation->violations.items[is_mislabelled];
}

bool answer_shares_flaw(StepAnswer answer) {
    return answer.happy && answer_violation(answer) &&
           !judge_new_violation(&answer.result->last, answer.happy);
}

const Trace *sighting_trace(const Sighting *sighting) {
    StepAnswer answer = sighting_answer(sighting);
    Finding finding = sighting->judgement.finding;
    bool is_crash = finding == FINDING_SERVER_ERROR || finding == FINDING_NO_RESPONSE ||
                    finding == FINDING_LOGGED_CRASH ||
                    (finding == FINDING_LATER_ERROR && !answer_violation(answer));
    return is_crash ? answer.trace : NULL;
}

const char *symptom_violation(Arena *arena, StepAnswer answer) {
    const Violation *violation = answer_violation(answer);
    return violation ? symptom_without_indexes(arena, violation_text(arena, violation)) : NULL;
}

const char *symptom_error_text(Arena *arena, StepAnswer answer, const Case *fuzz_case) {
    return signature_of(arena, &answer.result->last, answer.result->inputs, fuzz_case).text;
}

static const char *failure_text(Arena *arena, StepAnswer answer, const Case *fuzz_case) {
    const char *violation = symptom_violation(arena, answer);
    return violation ? violation : symptom_error_text(arena, answer, fuzz_case);
}

const char *symptom_of_answer(Arena *arena, StepAnswer answer, const Case *fuzz_case) {
    return text_format(arena, "%s %s", answer.result->step->node->name,
                       failure_text(arena, answer, fuzz_case));
}

static const char *detail_of(Arena *arena, const Sighting *sighting) {
    const NameList *violations = &sighting->judgement.violations;
    switch (sighting->judgement.finding) {
    case FINDING_SERVER_ERROR:
    case FINDING_NO_RESPONSE:
    case FINDING_SCHEMA_VIOLATION:
        return symptom_of_answer(arena, sighting->own, sighting->fuzz_case);
    case FINDING_LATER_ERROR:
        /* A stored value breaks many steps alike, and it is chance which is sent first. */
        return failure_text(arena, sighting->later, sighting->fuzz_case);
    case FINDING_REJECTED_VALID:
        return symptom_error_text(arena, sighting->own, sighting->fuzz_case);
    case FINDING_ACCEPTED_INVALID:
        return violations->count > 0 ? symptom_without_indexes(arena, violations->items[0]) : "";
    case FINDING_UNDOCUMENTED_STATUS:
        return attempt_status_text(arena, &sighting->own.result->last);
    case FINDING_REFUSED_BUT_CHANGED:
    case FINDING_VALUE_CHANGED:
        return sighting->damaged;
    default:
        return "";
    }
}

const char *symptom_of(Arena *arena, const Sighting *sighting) {
    return text_format(arena, "%s %s %s", sighting->operation,
                       finding_name(sighting->judgement.finding), detail_of(arena, sighting));
}

bool symptom_needs_field(const Sighting *sighting) {
    Finding finding = sighting->judgement.finding;
    return finding == FINDING_SERVER_ERROR || finding == FINDING_NO_RESPONSE ||
           finding == FINDING_LOGGED_CRASH || finding == FINDING_LATER_ERROR ||
           finding == FINDING_REJECTED_VALID ||
           (finding == FINDING_ACCEPTED_INVALID && sighting->judgement.violations.count == 0);
}
