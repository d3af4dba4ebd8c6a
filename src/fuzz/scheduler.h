/* scheduler.h: hands out the cases of several targets to lanes.
 *
 * Without a budget the targets go one after another, and lanes spread over them. Under a budget,
 * the likeliest cases of every target go first, and targets of one rank get equal shares of the
 * requests. Endless cases come last. */
#ifndef AAT_FUZZ_SCHEDULER_H
#define AAT_FUZZ_SCHEDULER_H

#include "fuzz/trial.h"

typedef struct {
    Lanes *lanes;
    Targets targets;
    bool in_plan; /* the plan is waiting, so only the cases that need its own setup go */
} Scheduler;

/* Where one lane stands. A zeroed one has not started. */
typedef struct {
    Target *target;
    size_t requests; /* since it turned to that target */
} Position;

/* Gives the lane its next case, which may live in `arena`, and moves `position` to that case's
 * target. False when there is none, the budget is spent or the run is interrupted. */
bool scheduler_next(Arena *arena, Scheduler *scheduler, Position *position, PlannedCase *next);

/* Counts what that case cost. */
void scheduler_charge(Scheduler *scheduler, Position *position, size_t requests);

/* Whether the target has cases left to hand out. */
bool scheduler_has_more(Scheduler *scheduler, Target *target);

#endif
