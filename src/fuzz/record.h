/* record.h: a trial as the archive holds it. */
#ifndef AAT_FUZZ_RECORD_H
#define AAT_FUZZ_RECORD_H

#include "fuzz/trial.h"

/* The step record of the case, with its `fuzz` record. `cause` is an ID or NULL. */
StepRecord *record_case(const Trial *trial, const char *cause, bool fails);

/* Reports the trial's steps in the order sent, and advances the step counter unless the case was
 * dropped. Those of a routine trial are abridged. Call it under the lanes' lock. */
void record_emit(const Trial *trial, const char *cause, bool fails, bool is_routine);

#endif
