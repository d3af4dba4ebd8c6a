/* symptom.h: a finding as a record, and what went wrong in it without what differs from one
 * occurrence to the next. Pure. */
#ifndef AAT_FUZZ_CAUSES_SYMPTOM_H
#define AAT_FUZZ_CAUSES_SYMPTOM_H

#include "fuzz/judgement.h"
#include "lang/layout.h"
#include "serverlog/trace.h"

typedef struct {
    const StepResult *result; /* NULL if the step was not sent */
    const Attempt *happy;     /* what the happy path got for that step; or NULL */
    const Trace *trace;       /* what the server logged for it; or NULL */
} StepAnswer;

/* One case that has a finding. */
typedef struct {
    const char *node;      /* the target's */
    const char *operation; /* that the finding is about: `node`, unless a cleanup broke first */
    const char *step_id;   /* of the case's record */
    const Layout *layout;
    const Case *fuzz_case;
    Judgement judgement;
    StepAnswer own;
    StepAnswer later;    /* the step that a `later-error` is about */
    const char *damaged; /* the key that read back changed */
} Sighting;

/* The answer that the finding is about. */
static inline StepAnswer sighting_answer(const Sighting *sighting) {
    return sighting->judgement.finding == FINDING_LATER_ERROR ? sighting->later : sighting->own;
}

/* NULL unless the finding is a crash, and the log has it. */
const Trace *sighting_trace(const Sighting *sighting);

/* How an answer that is no 5xx breaks the spec: by choice in a way that the happy path's does not.
 * NULL if it does not. */
const Violation *answer_violation(StepAnswer answer);

/* Whether the plain request's answer breaks the spec in every way that this one does. */
bool answer_shares_flaw(StepAnswer answer);

/* The operation, the finding and the masked error. */
const char *symptom_of(Arena *arena, const Sighting *sighting);

/* Whether the symptom leaves open which field is to blame. Otherwise it says all there is to say,
 * as a broken rule of the spec does. */
bool symptom_needs_field(const Sighting *sighting);

/* The operation and how its answer is broken; the same whether it was a case or a later step. */
const char *symptom_of_answer(Arena *arena, StepAnswer answer, const Case *fuzz_case);

/* How an answer that is no 5xx breaks the spec, without array indexes; NULL if it does not. */
const char *symptom_violation(Arena *arena, StepAnswer answer);

/* The status and the masked words. */
const char *symptom_error_text(Arena *arena, StepAnswer answer, const Case *fuzz_case);

/* items[2] and items[3] break the same rule. */
const char *symptom_without_indexes(Arena *arena, const char *text);

#endif
