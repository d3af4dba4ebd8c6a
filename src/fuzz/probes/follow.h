/* follow.h: carries the plan on after a case that the API accepted, to see whether the value breaks
 * a later step. */
#ifndef AAT_FUZZ_PROBES_FOLLOW_H
#define AAT_FUZZ_PROBES_FOLLOW_H

#include "fuzz/trial.h"

/* Sends `steps` on the trial's copy, with what else they need, and marks what they change. A step
 * that is refused takes the steps that need it with it. Stops at one that fails in a way that it
 * does not on the happy path, and returns it; else NULL. */
const StepResult *follow_send(Trial *trial, const bool *steps, ExtraRole role);

/* The probe: may raise `later-error`. */
void follow_case(Trial *trial);

/* Raises `later-error` for a step that broke after the case. */
void follow_blame(Trial *trial, const StepResult *later);

#endif
