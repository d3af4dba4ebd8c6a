/* field_coverage.h: which of a target's fields its cases came to, under a budget. */
#ifndef AAT_FUZZ_FIELD_COVERAGE_H
#define AAT_FUZZ_FIELD_COVERAGE_H

#include "fuzz/target.h"
#include "model/records/run.h"

/* Sets `untried` and `combined` of the entry of each target's operation. */
void field_coverage_fill(Arena *arena, const Targets *targets, const CoverageEntries *entries);

#endif
