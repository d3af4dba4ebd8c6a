/* response.h: reads an answer: errors in its body, its outputs, and what the spec says of it. */
#ifndef AAT_FLOW_RESPONSE_H
#define AAT_FLOW_RESPONSE_H

#include "flow/context.h"

/* For an attempt that has a response: sets `body`, `body_error`, `status`, `outputs` and
 * `category`, and `error` if extraction fails. */
void response_read(const StepContext *context, const Value *inputs, Attempt *attempt);

/* Sets `operation` and the two checks, if the node has an operation and checking is on. */
void response_check_spec(const StepContext *context, Attempt *attempt);

#endif
