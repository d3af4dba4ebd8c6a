/* selection.h: which cases a target gets, and in what order. Sends nothing. */
#ifndef AAT_FUZZ_SELECTION_H
#define AAT_FUZZ_SELECTION_H

#include "fuzz/target.h"

/* Sets the target's `cases`, and names their steps. The families of a deep target work from the
 * happy path's request, or from a preview if the step has not run. */
void selection_plan(Target *target);

/* The IDs that `only` may name. */
NameList selection_case_ids(const Target *target);

/* Keeps the cases that the target's modes, inputs and IDs let through. */
void selection_filter(Arena *arena, const Target *target, Cases *cases);

/* Keeps as many as its cap allows, in their order. Returns whether the seed had to choose. */
bool selection_cap(Arena *arena, const Target *target, uint64_t seed, Cases *cases);

/* False if a case that was drawn is filtered out, or is another shard's. */
bool selection_admits_drawn(Arena *arena, const Target *target, const Case *drawn);

/* The ID of the case's record, unless another has taken that. */
const char *case_step_id(Arena *arena, const Target *target, const Case *fuzz_case);

#endif
