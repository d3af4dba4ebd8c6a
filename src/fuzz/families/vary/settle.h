/* settle.h: the last steps in making a case, whichever family thought of it. */
#ifndef AAT_FUZZ_FAMILIES_VARY_SETTLE_H
#define AAT_FUZZ_FAMILIES_VARY_SETTLE_H

#include "fuzz/families/vary/survey.h"

/* The rank that lies `steps` behind another, or the last. */
CaseRank rank_after(CaseRank rank, unsigned steps);

/* Makes a case negative if its patches break the spec in a way that the happy path does not, and
 * edge if it was positive and the spec cannot vouch for it. False if it could not be sent, or would
 * send the happy path's request. */
bool case_settle(const Survey *survey, Case *made);

/* Adds a case under `id`, changed if need be so that it is unique and holds no comma. `ids` starts
 * empty, and is kept between calls. */
void yield_add(Yield *yield, Map *ids, const char *id, Case made);

#endif
