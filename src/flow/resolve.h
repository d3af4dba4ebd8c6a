/* resolve.h: gives each input of a step its value. */
#ifndef AAT_FLOW_RESOLVE_H
#define AAT_FLOW_RESOLVE_H

#include "flow/context.h"

/* Sets the result's `inputs`, `resolutions`, `selections` and `breaks_constraint`, and lets the
 * context's expressions see the inputs. In a preview, what cannot be resolved gets a stand-in. */
bool resolve_inputs(StepContext *context, Error *error);

/* Adds to the `inputs` of a cleanup step the defaults that it may take. One that cannot be
 * resolved is left out, and the request then fails for the lack of it. */
void resolve_cleanup_defaults(StepContext *context, Value *inputs);

#endif
