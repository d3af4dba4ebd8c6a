/* conclude.h: reports a trial that has been played, and counts it. Each function takes the
 * lanes' lock itself. */
#ifndef AAT_FUZZ_CONCLUDE_H
#define AAT_FUZZ_CONCLUDE_H

#include "fuzz/queue.h"

/* After so many in a row, a target's cases are not tried. */
#define FAILED_SETUP_LIMIT 3

/* Also hands the job back to its queue. `cause` may be NULL. Returns whether so many cases in a row
 * have been turned away that the door should be tried with a plain request. */
bool conclude(const Job *job, const Trial *trial, const Cause *cause);

/* For the live line. `planned` is 0 if it is not known how many cases there will be. */
void conclude_progress(Lanes *lanes, const Targets *targets, size_t planned);

#endif
