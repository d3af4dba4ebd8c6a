/* schedule.h: decides which runs a batch has: plans times layer permutations, less duplicates and
 * other shards' runs. Sends nothing. */
#ifndef AAT_RUN_SCHEDULE_H
#define AAT_RUN_SCHEDULE_H

#include "report/batch_report.h"
#include "run/execute.h"

typedef struct {
    const char *filter; /* a plan, a subdirectory or an absolute path; NULL for all */
    NameList groups;    /* each a comma-separated list of layers */
    size_t parallel;
    bool no_dedup, shuffle;
    Shard shard;
} BatchRequest;

typedef struct ScheduledRun ScheduledRun;

struct ScheduledRun {
    PlanJob job;
    BatchRun entry;
    const ScheduledRun *duplicate_of; /* NULL if it is to run */
};

typedef LIST(const ScheduledRun *) ScheduledRuns;

typedef struct {
    ScheduledRuns runs; /* in the order to start them */
    ScheduledRuns skipped;
} Schedule;

/* Fails if there is no plan, a layer is unknown, or there are too many permutations. A plan that
 * does not load is scheduled all the same, to fail when its turn comes. */
bool schedule_batch(const Session *session, const BatchRequest *request, Schedule *schedule,
                    Error *error);

#endif
