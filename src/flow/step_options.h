/* step_options.h: the ways in which a step may be run other than as its plan has it. */
#ifndef AAT_FLOW_STEP_OPTIONS_H
#define AAT_FLOW_STEP_OPTIONS_H

#include "base/clock.h"
#include "model/case.h"

/* A zeroed one runs the step as the plan has it. */
typedef struct {
    const char *id; /* for the record; by default the step's */

    /* No assertions, repeat, expectFailure, knownIssue or strict OpenAPI failure; only a 429 is
     * retried, and only if the step's `retry` block would; redirects stay within the origin. */
    bool as_case;

    bool no_assertions; /* otherwise a step like any other, but one that sends a `repeat` once */
    bool no_retries;

    /* Sent as they are, in place of resolving. Override values do not apply. */
    const Value *inputs;

    /* Replaces that input, raw, once the others have resolved as usual. NULL unsets it. */
    const char *forced_input;
    const Value *forced_value;

    CaseAuth auth;
    const Patches *patches; /* applied last, after the credential; or NULL */

    /* For the ledger: see Proposal. The marks of a step's own feeds need not be given. */
    StringList marks;
    bool is_fuzzing, is_vouched;

    /* A cleanup step: no override values or expectFailure, and outputs need not extract. */
    bool as_cleanup;
    int tolerated_interrupts; /* see base/interrupt.h */
    Duration deadline;        /* a reading of clock_monotonic to give up at, or 0 */
    Duration timeout;         /* for each request, if it is the shorter; or 0 */
} StepOptions;

#endif
