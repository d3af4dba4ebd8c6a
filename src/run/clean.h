/* clean.h: finishes the cleanup of an earlier run, from its ledger. */
#ifndef AAT_RUN_CLEAN_H
#define AAT_RUN_CLEAN_H

#include "infer/access.h"
#include "run/execute.h"

/* The headings of a ledger's journal. They say where the run's requests went, and hold no secret.
 */
Value *clean_heading_of_spec(Arena *arena, const Session *session, const Access *access);
Value *clean_heading_of_plan(Arena *arena, const Session *session, const PlanJob *job,
                             const Flow *flow);

/* What is given again after a run of `aat fuzz`, since no file keeps it. */
typedef struct {
    Access access;      /* its headers and flags, and perhaps its URL */
    NameList settings;  /* --set */
    const char *config; /* or NULL for the run's */
} CleanFlags;

typedef struct {
    size_t removed;
    NameList leftovers; /* lines, redacted */
} CleanResult;

/* `directory` is the run's. The session must have no project. A plan's project is found by the
 * session's options.
 * Fails, with nothing sent, if the requests would not go where the run's went. */
bool run_clean(Session *session, const CleanFlags *flags, const char *directory,
               CleanResult *result, Error *error);

#endif
