/* request.h: builds the request of a step: its template, its route, its credential and its patches.
 */
#ifndef AAT_FLOW_REQUEST_H
#define AAT_FLOW_REQUEST_H

#include "flow/context.h"

/* The auth block whose credential the step carries, or NULL. */
const Auth *request_auth(const StepContext *context);

/* `credential` has an empty name if there is none. Sets the attempt's `request` and `original_url`.
 */
bool request_build(const StepContext *context, const Value *inputs, Header credential,
                   Attempt *attempt, Error *error);

#endif
