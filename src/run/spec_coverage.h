/* spec_coverage.h: tells which of the chosen operations the search reached, and why not the rest.
 */
#ifndef AAT_RUN_SPEC_COVERAGE_H
#define AAT_RUN_SPEC_COVERAGE_H

#include "infer/reach/reach.h"

/* The `operations` of EVENT_RUN_FINISHED. */
const CoverageRecord *coverage_record(Arena *arena, const Reach *reach);

/* The same as notes, in a part of a screen. */
void coverage_tell(Arena *arena, const CoverageRecord *record, size_t requests,
                   const Reporter *reporter);

#endif
