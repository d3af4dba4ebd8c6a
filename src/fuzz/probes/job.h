/* job.h: follows work that a server has accepted with a 202 to its end. */
#ifndef AAT_FUZZ_PROBES_JOB_H
#define AAT_FUZZ_PROBES_JOB_H

#include "fuzz/trial.h"

/* Repeats a read that shows the case's work as pending, for a short while. Returns the last
 * answer, which is `read` itself if there is nothing to wait for. */
const StepResult *job_await(Trial *trial, const StepResult *read, ExtraRole role);

/* Whether the read shows that the case's work failed, as the happy path's did not. */
bool job_has_failed(const Trial *trial, const StepResult *read, const Attempt *happy);

#endif
