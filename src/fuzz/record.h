/* record.h: a trial as the archive holds it. */
#ifndef AAT_FUZZ_RECORD_H
#define AAT_FUZZ_RECORD_H

#include "fuzz/trial.h"

/* The step record of the case, with its `fuzz` record. `cause` is an ID or NULL. */
Value *record_case(const Trial *trial, const char *cause, bool fails);

/* Reports the trial's steps in the order sent, and advances the step counter. `record` is the
 * case's, or NULL if it was dropped. Call it under the lanes' lock. */
void record_emit(const Trial *trial, const Value *record, bool is_routine);

#endif
