/* verdict.h: judges the answer to a case. Pure. */
#ifndef AAT_FUZZ_VERDICT_H
#define AAT_FUZZ_VERDICT_H

#include "flow/result.h"
#include "model/case.h"

typedef struct {
    CaseMode mode;       /* that it was judged by */
    NameList violations; /* of the request, less those that the happy path's has too */
    Finding finding;
} Judgement;

/* `happy` is the target's own attempt, and `accept` the statuses that no case is faulted for. */
Judgement verdict_judge(Arena *arena, const Case *fuzz_case, const StepResult *result,
                        const Attempt *happy, const StatusPatterns *accept);

/* A 2xx with no error in its body. */
bool attempt_accepted(const Attempt *attempt);

/* A 4xx other than 429, or an error in the body that stands for one or for no status. */
bool attempt_refused(const Attempt *attempt);

/* It says that the setup is used up: a 410, or an error that its rule marks stale. */
bool attempt_is_stale(const Attempt *attempt);

/* False only if it was refused, throttled or never sent. */
bool attempt_may_have_changed_state(const Attempt *attempt);

/* The first way in which the response breaks the spec and `happy`'s does not, or NULL. */
const Violation *attempt_new_violation(const Attempt *attempt, const Attempt *happy);

/* "500", "NOT_FOUND" or "no response". */
const char *attempt_status_text(Arena *arena, const Attempt *attempt);

#endif
