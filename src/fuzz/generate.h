/* generate.h: asks each family that a target has for its cases. */
#ifndef AAT_FUZZ_GENERATE_H
#define AAT_FUZZ_GENERATE_H

#include "fuzz/target.h"

/* The target must have a `happy` result with a request. */
const Basis *basis_of(Arena *arena, const Target *target);

/* Also sets the target's `notes` and, under a budget, its `endless` cases. If the step has not run,
 * a preview stands in for its `happy` result. */
Cases families_generate(Arena *arena, Target *target);

#endif
