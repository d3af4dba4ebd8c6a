/* scheduler.h: hands out the cases of several targets to lanes.
 *
 * Without a budget the targets go one after another, and lanes spread over them. Under a budget,
 * every target first gets one cheap case; then a lane turns to the one with the
 * most promising case, and stays for a while. Endless cases come last. */
#ifndef AAT_FUZZ_SCHEDULER_H
#define AAT_FUZZ_SCHEDULER_H

#include "fuzz/queue.h"

typedef struct {
    Lanes *lanes;
    Targets targets;
    bool in_plan;         /* the plan is waiting, so only the cases that need its own setup go */
    size_t first_crashes; /* of the results, when all targets were last weighed */
} Scheduler;

/* Where one lane stands. A zeroed one has not started. */
typedef struct {
    Target *target;
    size_t jobs_left; /* before it looks for another */
    double least_promise;
} Position;

void scheduler_start(Scheduler *scheduler);

/* Gives the lane its next job, which lives in `arena`, and moves `position` to that job's target.
 * False when there is none, the budget is spent, answers have dried up or the run is interrupted.
 */
bool scheduler_next(Arena *arena, Scheduler *scheduler, Position *position, Job *job);

/* For a lane that takes no job for now. */
void scheduler_leave(Scheduler *scheduler, Position *position);

#endif
