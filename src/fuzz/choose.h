/* choose.h: finds the steps of a plan that the flags and the blocks ask to fuzz. */
#ifndef AAT_FUZZ_CHOOSE_H
#define AAT_FUZZ_CHOOSE_H

#include "fuzz/target.h"

/* Also makes the plan's topology, if there is a target. False for a name in the flags or the blocks
 * that matches nothing. */
bool choose_targets(FuzzedPlan *plan, Targets *targets, Error *error);

/* Fails, saying why a step that is meant to be refused cannot be fuzzed. */
bool refuse_negative_step(const Step *step, Error *error);

#endif
