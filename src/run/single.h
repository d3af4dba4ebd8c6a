/* single.h: runs one plan, start to end. */
#ifndef AAT_RUN_SINGLE_H
#define AAT_RUN_SINGLE_H

#include "fuzz/fuzz.h"
#include "run/session.h"

/* `plan` is a path, or a name in the project's plan directories. Loads the session's project unless
 * it has one. What keeps the run from starting is in the summary and also in `error`, for the
 * caller to show. Never NULL; lasts as long as the session. */
const RunSummary *run_single(Session *session, const char *plan, Error *error);

/* The cases that run_single would send. Sends nothing, and writes no archive. */
bool run_list_cases(Session *session, const char *plan, CaseListing *listing, Error *error);

#endif
