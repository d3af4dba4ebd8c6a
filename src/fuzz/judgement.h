/* judgement.h: all that one answer to a case shows by itself. Pure.
 *
 * What takes more than the answer is added by trial.h: a crash in the server's log, and what a
 * probe saw. */
#ifndef AAT_FUZZ_JUDGEMENT_H
#define AAT_FUZZ_JUDGEMENT_H

#include "flow/door.h"
#include "model/case.h"

/* Far slower than usual is by this factor. */
#define SLOW_FACTOR 20

/* What an answer is held against. */
typedef struct {
    const StepResult *happy; /* the target's own */
    StatusPatterns accept;   /* statuses that no case is faulted for */
    FindingSet ignore;
    Door door, happy_door; /* what this answer came to, and what `happy` did */
    bool is_from_spec;     /* see FuzzHost */
    bool reads_refusals;   /* see Handling */
    bool is_transient;     /* the happy path got past the same answer by retrying */

    Duration usual;     /* for a request */
    bool minds_slow;    /* also where the answer came in the end */
    bool is_known_hang; /* a case of the target has used up the whole timeout */
} Criteria;

typedef struct {
    CaseMode mode;       /* that it was judged by */
    NameList violations; /* of the request, less those that the happy path's has too */
    Finding finding;
    const char *slowness; /* a sentence, for FINDING_SLOW */
    bool is_void;         /* it was cut off too soon to show anything */
} Judgement;

Judgement judge_answer(Arena *arena, const Case *fuzz_case, const StepResult *result,
                       const Criteria *criteria);

/* The first way in which the response breaks the spec and `happy`'s does not, or NULL. */
const Violation *judge_new_violation(const Attempt *attempt, const Attempt *happy);

#endif
