/* retry.h: whether to try a request again, and after how long. Pure. */
#ifndef AAT_FLOW_RETRY_H
#define AAT_FLOW_RETRY_H

#include "flow/result.h"

#define LONGEST_RETRY_HINT (60 * SECOND)

typedef struct {
    const Retry *block;                  /* the step's, or NULL */
    const ExpectFailure *expect_failure; /* or NULL */
    bool is_case;
} RetryPolicy;

typedef enum {
    RETRY_NO,      /* nothing went wrong, nothing asks for a retry, or they are used up */
    RETRY_REFUSED, /* the step's own rules say no */
    RETRY_YES,
} RetryDecision;

RetryDecision retry_decide(const RetryPolicy *policy, const Attempt *attempt, size_t retries_made);

/* The wait before retry `number`, from 1. `jitter` is in [0, 1). */
Duration retry_backoff(size_t number, double jitter);

/* How long the server asks us to wait; 0 if it does not say. `response` may be NULL. */
Duration retry_hint(Arena *arena, const Response *response, Instant now);

#endif
