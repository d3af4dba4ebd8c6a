/* variations.h: the values worth trying at one site. */
#ifndef AAT_FUZZ_FAMILIES_VARY_VARIATIONS_H
#define AAT_FUZZ_FAMILIES_VARY_VARIATIONS_H

#include "fuzz/families/vary/variator.h"

/* No two have the same value, and none names a real host. A site that is guarded gets only values
 * that name no resource. */
Variations site_variations(Arena *arena, const Survey *survey, const Site *site);

/* The same, and the survey, worked out once for all the families that fill `yield`. */
const Survey *yield_survey(Yield *yield, const Basis *basis);
Variations yield_variations(Yield *yield, const Site *site);

#endif
