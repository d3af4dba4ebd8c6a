/* queue.h: which of one target's cases goes next, and what its answer teaches. Call these under
 * the lanes' lock. */
#ifndef AAT_FUZZ_QUEUE_H
#define AAT_FUZZ_QUEUE_H

#include "fuzz/trial.h"

/* One thing for a lane to send. */
typedef struct {
    Target *target;
    Case fuzz_case;
    const char *step_id;
    LIST(PlannedCase *) members; /* one; several if it is merged; none if it was drawn */
    bool is_quick, stops_early;  /* see Trial */
    const Step *suspect;
    LogWait log_wait;
    bool has_culprit; /* of a merged one: a member has shown its finding alone */
} Job;

/* Readies the cases of a target that has been planned. */
void queue_prepare(Target *target, Results *results);

/* For Target.opening_cost. */
double queue_opening_cost(const Target *target);

/* The next case, or NULL if only endless ones are left. Under a budget that is the most promising,
 * and else they go in order. `in_plan` leaves out those that need a copy. */
PlannedCase *queue_peek(Target *target, bool in_plan, double *promise);

/* Takes that case, with others that can share its request. False if nothing is left of it without
 * the hazards of known causes. */
bool queue_take(Arena *arena, Target *target, PlannedCase *first, Job *job);

/* The job for one member of a merged job. */
Job queue_take_member(Arena *arena, const Job *merged, PlannedCase *member);

/* For a case that was drawn: false as for queue_take. */
bool queue_take_drawn(Arena *arena, Target *target, const Case *drawn, Job *job);

/* Hands the job back. `cause` may be NULL, and `is_new` says that its answer was. */
void queue_learn(const Job *job, const Trial *trial, const Cause *cause, bool is_new);

#endif
