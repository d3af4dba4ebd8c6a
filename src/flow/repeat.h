/* repeat.h: sends a step again and again, to poll or to page. */
#ifndef AAT_FLOW_REPEAT_H
#define AAT_FLOW_REPEAT_H

#include "flow/context.h"

/* Sets the result's `last`, `iterations` and `repeat_stop`. Returns why the repeat did not finish;
 * NULL if it did, or if the last response is a failure of its own. */
const char *repeat_run(const StepContext *context);

#endif
