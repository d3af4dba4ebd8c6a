/* late_crashes.h: finds the case behind a crash that came in the server's log while no case was
 * waiting for it: late, or beside another. It sends the latest cases again, in halves. */
#ifndef AAT_FUZZ_LATE_CRASHES_H
#define AAT_FUZZ_LATE_CRASHES_H

#include "fuzz/trial.h"

/* Sends a trial as a case of the run, on the trial's own lane. */
typedef void TrialSender(void *state, Trial *trial);

/* Call it between cases, without the case lock, and with `is_last` once they have all been sent.
 * Costs nothing without a log. */
void late_crashes_follow_up(Lanes *lanes, Client *client, ServerLog *log, bool is_last,
                            TrialSender *send, void *state);

#endif
