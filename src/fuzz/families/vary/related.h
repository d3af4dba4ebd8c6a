/* related.h: cases for two fields that belong together, such as the ends of a range. */
#ifndef AAT_FUZZ_FAMILIES_VARY_RELATED_H
#define AAT_FUZZ_FAMILIES_VARY_RELATED_H

#include "fuzz/families/vary/survey.h"

/* Each such pair equal, swapped and far apart, and an ID given as its own parent or target.
 * `arena` is for working; `ids` is as for yield_add. */
void related_cases(Arena *arena, const Survey *survey, Yield *yield, Map *ids);

#endif
