/* batch.h: runs many plans, start to end, on one lane or several. */
#ifndef AAT_RUN_BATCH_H
#define AAT_RUN_BATCH_H

#include "run/schedule.h"

/* Loads the session's project unless it has one. An error of the batch as a whole is in the summary
 * and also in `error`, for the caller to show. Never NULL; lasts as long as the session. */
const RunSummary *run_batch(Session *session, const BatchRequest *request, Error *error);

#endif
