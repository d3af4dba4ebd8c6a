/* survey.h: finds the sites of a subject's request. */
#ifndef AAT_FUZZ_FAMILIES_VARY_SURVEY_H
#define AAT_FUZZ_FAMILIES_VARY_SURVEY_H

#include "fuzz/families/vary/site.h"

/* Borrows `subject`. Time and size are bounded for any schema. */
const Survey *survey_create(Arena *arena, const Subject *subject);

#endif
