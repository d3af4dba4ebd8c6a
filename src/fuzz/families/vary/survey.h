/* survey.h: finds the sites of the request that cases are made from. */
#ifndef AAT_FUZZ_FAMILIES_VARY_SURVEY_H
#define AAT_FUZZ_FAMILIES_VARY_SURVEY_H

#include "fuzz/families/vary/site.h"

/* Borrows `basis`. Time and size are bounded for any schema. */
const Survey *survey_create(Arena *arena, const Basis *basis);

#endif
