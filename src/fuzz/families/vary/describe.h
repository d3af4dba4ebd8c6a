/* describe.h: settles what one site is, once survey.c has found where it is. */
#ifndef AAT_FUZZ_FAMILIES_VARY_DESCRIBE_H
#define AAT_FUZZ_FAMILIES_VARY_DESCRIBE_H

#include "fuzz/families/vary/site.h"

/* Sets `input` and what is wired or skipped, from the template. Returns false for a site that is
 * itself a skipped input's. `value` is as for site_describe. */
bool site_trace_inputs(Arena *arena, const Survey *survey, Site *site, const Value *value);

/* Sets `base`, `chosen`, `view` and `is_reference`. `value` is what the parent's base holds there,
 * or NULL. Returns the alternatives of the site's field that `base` is not. */
RequestFields site_describe(Arena *arena, const Survey *survey, Site *site, const Value *value);

#endif
