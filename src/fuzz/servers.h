/* servers.h: notices that a server has gone away, so that its remaining cases are not tried.
 * Call these under the lanes' lock. */
#ifndef AAT_FUZZ_SERVERS_H
#define AAT_FUZZ_SERVERS_H

#include "fuzz/trial.h"

/* Notes whether the trial got through to its servers. */
void servers_note(const Trial *trial);

/* Whether the target's own server has been given up. */
bool servers_lost(const Results *results, const Target *target);

/* A sentence about the first server that the plan uses and that was given up, or NULL. */
const char *servers_loss(const Results *results, const FuzzedPlan *plan);

#endif
