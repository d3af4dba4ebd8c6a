/* assertions.h: runs a step's assertions on its last response. */
#ifndef AAT_FLOW_ASSERTIONS_H
#define AAT_FLOW_ASSERTIONS_H

#include "flow/context.h"

/* Appends an entry for each to the result's `assertions`. */
void assertions_run(const StepContext *context);

/* Appends a failed entry for a check that the plan did not write as an assertion. */
void assertions_add_failure(const StepContext *context, const char *type, const char *message);

/* `<type>: <message>` of the first entry that failed, or NULL. */
const char *assertions_first_failure(Arena *arena, const StepResult *result);

/* The first way in which the exchange breaks the spec so that a strict run fails, with a count of
 * the rest; or NULL. */
const char *attempt_spec_violation(Arena *arena, const Attempt *attempt);

#endif
