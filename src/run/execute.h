/* execute.h: one plan from its file to its last event: the attempts, with fuzzing and cleanup in
 * their places. Both a single run and each run of a batch go through here. */
#ifndef AAT_RUN_EXECUTE_H
#define AAT_RUN_EXECUTE_H

#include "fuzz/fuzz.h"
#include "run/session.h"

typedef struct {
    const char *path;
    const char *name; /* for reports and saved plans */
    NameList layers;  /* after a recipe's own */
    uint64_t seed;
    bool in_batch;
} PlanJob;

/* Loads and instantiates the job's plan, and emits the warnings of its file to `reporter`, which
 * may be NULL. */
const PlanInstance *job_instantiate(Arena *arena, const Session *session, const PlanJob *job,
                                    const Reporter *reporter, Error *error);

/* Runs the job and tells `report` of it, without finishing that. Returns false, with the reason
 * also in `error`, if it could not start. Lanes may call it at the same time. */
bool job_execute(const Session *session, Campaign *campaign, const PlanJob *job, RunReport *report,
                 Error *error);

#endif
