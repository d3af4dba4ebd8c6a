#include "fuzz/causes/symptom.h"

#include "flow/signature.h"

/* items[2] and items[3] break the same rule. */
static const char *without_indexes(Arena *arena, const char *text) {
    Buffer out = {.arena = arena};
    for (const char *c = text; *c; c++) {
        buffer_add_byte(&out, *c);
        if (*c == '[')
            c += strspn(c + 1, "0123456789");
    }
    return buffer_text(&out);
}

const char *symptom_violation(const Trial *trial, const StepResult *result) {
    Arena *arena = trial->arena;
    const Attempt *attempt = &result->last;
    const StepResult *happy = scope_find(&trial->target->fuzzer->run->scope, result->step->id);
    const Violation *violation = happy ? attempt_new_violation(attempt, &happy->last) : NULL;
    if (!violation)
        violation = attempt->response_check.validation.violations.items;
    return violation && attempt->status < 500
               ? without_indexes(arena, violation_text(arena, violation))
               : NULL;
}

static const char *failure_text(const Trial *trial, const StepResult *result) {
    const char *violation = symptom_violation(trial, result);
    return violation
               ? violation
               : signature_of(trial->arena, &result->last, result->inputs, trial->fuzz_case).text;
}

const char *symptom_of_answer(const Trial *trial, const StepResult *result) {
    return text_format(trial->arena, "%s %s", result->step->node->name,
                       failure_text(trial, result));
}

static const char *detail_of(const Trial *trial) {
    Arena *arena = trial->arena;
    const NameList *violations = &trial->judgement.violations;
    switch (trial->judgement.finding) {
    case FINDING_SERVER_ERROR:
    case FINDING_NO_RESPONSE:
    case FINDING_SCHEMA_VIOLATION:
        return symptom_of_answer(trial, trial->result);
    case FINDING_LATER_ERROR:
        /* A stored value breaks many steps alike, and it is chance which is sent first. */
        return failure_text(trial, trial->witness);
    case FINDING_REJECTED_VALID:
        return signature_of(arena, &trial->result->last, trial->result->inputs, trial->fuzz_case)
            .text;
    case FINDING_ACCEPTED_INVALID:
        return violations->count > 0 ? without_indexes(arena, violations->items[0]) : "";
    case FINDING_UNDOCUMENTED_STATUS:
        return attempt_status_text(arena, &trial->result->last);
    case FINDING_REFUSED_BUT_CHANGED:
    case FINDING_VALUE_CHANGED:
        return trial->damaged;
    default:
        return "";
    }
}

const char *symptom_of(const Trial *trial) {
    return text_format(trial->arena, "%s %s %s", trial_operation(trial),
                       finding_name(trial->judgement.finding), detail_of(trial));
}

bool symptom_needs_field(const Trial *trial) {
    Finding finding = trial->judgement.finding;
    return finding == FINDING_SERVER_ERROR || finding == FINDING_NO_RESPONSE ||
           finding == FINDING_LATER_ERROR || finding == FINDING_REJECTED_VALID ||
           (finding == FINDING_ACCEPTED_INVALID && trial->judgement.violations.count == 0);
}
