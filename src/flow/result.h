/* result.h: what came of running one step. */
#ifndef AAT_FLOW_RESULT_H
#define AAT_FLOW_RESULT_H

#include "flow/flow.h"
#include "model/records/step.h"
#include "openapi/check.h"

typedef enum {
    VERDICT_PASSED,
    VERDICT_FAILED,  /* the API answered, and the answer is not what the step wants */
    VERDICT_ERROR,   /* no request, no response, or no outputs */
    VERDICT_ABORTED, /* interrupted */
} Verdict;

/* An error inside a successful response. */
typedef struct {
    const ErrorRule *rule; /* says whether it is `stale` */
    String message, code, category;
    int status; /* what it stands for, or 0 */
} BodyError;

/* One request and its answer: the last attempt, if there were retries. */
typedef struct {
    Instant started;
    Duration duration;
    const Request *request; /* NULL if it could not be built */
    String original_url;    /* empty unless an override changed the URL */

    /* Whether and why it went wrong. A request that could not be built is WIRE_NOT_SENT. A step
     * (not a case) whose gRPC server is away has a failure and also an UNAVAILABLE response. */
    WireFailure failure;
    const char *error; /* NULL unless there is no response, or extraction failed */
    ErrorCategory category;
    const char *veto;  /* what in the request made the ledger refuse it; or NULL */
    uint64_t resource; /* the ledger's entry for what it may have made; or 0 */

    bool is_over_budget; /* it was not sent, for that reason */
    bool is_cut_short;   /* it timed out sooner than the user's timeout would have had it */

    const Response *response;    /* or NULL */
    const Value *body;           /* the response's, if it is JSON */
    const Value *shown_body;     /* for the record: `body` with its credentials redacted; or NULL */
    const BodyError *body_error; /* or NULL */
    int status;                  /* effective: the body error's if it has one; 0 without response */

    /* NULL unless the status is below 400. If `extraction_failed`, the outputs that did work. */
    const Value *outputs;
    bool extraction_failed;

    const OpenApiOperation *operation; /* NULL if the spec played no part */
    Validation request_check;
    ResponseCheck response_check;

    NameList retried_on; /* a category for each retry */
    bool retry_refused;  /* the step's own rules, or a hint past 60 s, ruled a retry out */
    bool retry_was_late; /* one was due, but the budget or the deadline had no room for it */
} Attempt;

typedef struct {
    const Step *step;
    const char *id; /* in its record */
    bool is_case;
    Instant started;
    Duration duration;

    const Value *inputs; /* an object of those that are set; NULL if they did not resolve */
    Attempt last;        /* of a repeated step, its outputs include the collected ones */
    size_t requests;     /* how many were sent, or may have been */

    Verdict verdict;
    const char *message; /* NULL if it passed; else a phrase such as `returned status 409` */

    /* Later steps may read its outputs: it got a success, and expected one. */
    bool has_outputs;

    /* It failed only its assertions, its `repeat` or a strict OpenAPI check. */
    bool only_checks_failed;

    /* A knownIssue in force covers its failure. The plan goes on if `only_checks_failed`. */
    bool is_covered;

    /* With the forced value in place, a `constraint` of the step is false. */
    bool breaks_constraint;

    /* The first way in which a request or its answer broke the spec, or NULL. Not set for a case.
     */
    const char *spec_violation;

    /* For the record. Each may be NULL or empty. */
    const ExpectFailure *expect_failure; /* the step's own, or an override's */
    ResolutionRecords resolutions;
    SelectionRecords selections;
    AssertionRecords assertions;
    StepRecords iterations;
    const char *repeat_stop;
    NameList warnings;
} StepResult;

/* Whether the steps after it may run. */
static inline bool step_result_goes_on(const StepResult *result) {
    return result->verdict == VERDICT_PASSED || (result->is_covered && result->only_checks_failed);
}

/* A status below 400 with no error in its body. */
static inline bool attempt_succeeded(const Attempt *attempt) {
    return attempt->response && attempt->response->status < 400 && !attempt->body_error;
}

/* NULL for HTTP, and where an error in the body has set the status. */
static inline const char *attempt_grpc_code(const Attempt *attempt) {
    return attempt->response && !attempt->body_error ? attempt->response->grpc_code : NULL;
}

/* A 2xx with no error in its body. */
bool attempt_accepted(const Attempt *attempt);

/* A 4xx other than 429, or an error in the body that stands for one or for no status. */
bool attempt_refused(const Attempt *attempt);

/* It says that the setup is used up: a 410, or an error that its rule marks stale. */
bool attempt_is_stale(const Attempt *attempt);

/* False only if it was refused, throttled or never sent. */
bool attempt_may_have_changed_state(const Attempt *attempt);

/* "500", "NOT_FOUND" or "no response". */
const char *attempt_status_text(Arena *arena, const Attempt *attempt);

/* Whether it has an `expectFailure`, and its answer matches that. */
bool step_result_fails_as_expected(const StepResult *result);

/* A copy in `arena` of what a scope needs: its step, ID, inputs, outputs and verdict. It has no
 * request or response. */
const StepResult *step_result_keep(Arena *arena, const StepResult *result);

#endif
