/* request.h: builds the request of a step: its template, its route, its credential and its patches.
 */
#ifndef AAT_FLOW_REQUEST_H
#define AAT_FLOW_REQUEST_H

#include "flow/context.h"

/* Whose credential the step needs. */
Identity request_identity(const StepContext *context);

/* Sets the attempt's `request` and `original_url`. */
bool request_build(const StepContext *context, const Value *inputs, const Credential *credential,
                   Attempt *attempt, Error *error);

#endif
