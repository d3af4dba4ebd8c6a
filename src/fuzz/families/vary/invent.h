/* invent.h: values for fields that the happy path did not send. */
#ifndef AAT_FUZZ_FAMILIES_VARY_INVENT_H
#define AAT_FUZZ_FAMILIES_VARY_INVENT_H

#include "fuzz/families/vary/site.h"

/* How to sample a site. The draws depend only on its label, so a case is the same on every run. */
SampleOptions invent_options(Arena *arena, const Survey *survey, const Site *site);

/* As near to what the site's schema allows as can be found; never NULL. */
const Value *invent_value(Arena *arena, const Survey *survey, const Site *site,
                          const SampleOptions *options);

/* For a write, `value` with every ID in it replaced by one that cannot exist. Else `value`. */
const Value *invent_without_real_ids(Arena *arena, const Survey *survey, const Site *site,
                                     const Value *value);

/* An ID of the site's kind that no server will have given out. */
const Value *invent_unknown_id(Arena *arena, const Site *site);

/* The first leap year that is not before `year`. */
int leap_year_from(int year);

#endif
