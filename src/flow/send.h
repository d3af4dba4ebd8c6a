/* send.h: sends a step's request until its retry rules are content. */
#ifndef AAT_FLOW_SEND_H
#define AAT_FLOW_SEND_H

#include "flow/context.h"

/* The last attempt, timed from the first. Updates the result's `requests` and `spec_violation`. */
Attempt send_with_retries(const StepContext *context, const Value *inputs);

/* Marks an attempt that never got as far as the wire. */
void attempt_not_sent(Attempt *attempt, const char *reason);

/* Sleeps. If interrupted, marks the attempt so and returns false. */
bool attempt_pause(const StepContext *context, Attempt *attempt, Duration duration);

#endif
