/* blame.h: a read may be broken by what an earlier write stored, and not by the case that it
 * follows. These send requests to find out. */
#ifndef AAT_FUZZ_BLAME_H
#define AAT_FUZZ_BLAME_H

#include "fuzz/trial.h"

/* Call the first two with the case lock held alone, and a silent lane. */

/* Whether the trial's later step, a read, breaks in the same way with no case before it. */
bool blame_breaks_alone(const Trial *trial, Lane *lane);

/* For a trial whose read is broken without it too. Returns the cause of the earlier write that is
 * to blame, which is sent again and reported if it had none; or NULL if there is no such write. */
Cause *blame_earlier_write(const Trial *trial, Lane *lane);

/* A spec's flows all live at once, so a search may crash on what another flow made. Once they are
 * cleaned up, that shows in one more request. True too if the budget has no room for it. */
bool blame_other_flows(const Cause *cause, Results *results);

#endif
