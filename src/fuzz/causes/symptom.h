/* symptom.h: what went wrong with a trial, without what differs from one occurrence to the next. */
#ifndef AAT_FUZZ_CAUSES_SYMPTOM_H
#define AAT_FUZZ_CAUSES_SYMPTOM_H

#include "fuzz/trial.h"

/* The operation, the finding and the masked error. The trial must have a finding. */
const char *symptom_of(const Trial *trial);

/* Whether the symptom leaves open which field is to blame. Otherwise it says all there is to say,
 * as a broken rule of the spec does. */
bool symptom_needs_field(const Trial *trial);

/* The operation and how its answer is broken; the same whether it was a case or a later step. */
const char *symptom_of_answer(const Trial *trial, const StepResult *result);

/* How an answer that is no 5xx breaks the spec, without array indexes; NULL if it does not. */
const char *symptom_violation(const Trial *trial, const StepResult *result);

#endif
