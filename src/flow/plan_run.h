/* plan_run.h: runs a plan's steps in order, and reports them. The caller puts the parts together,
 * so that fuzzing can come between them:
 *
 *     PlanRun *run = plan_run_create(arena, flow, client);
 *     plan_run_steps(run);
 *     ...cases, which may call plan_run_end...
 *     plan_run_cleanup(run);
 *     RunEnding ending = plan_run_ending(run);
 */
#ifndef AAT_FLOW_PLAN_RUN_H
#define AAT_FLOW_PLAN_RUN_H

#include "flow/cleanup.h"

typedef struct PlanRun PlanRun;

struct PlanRun {
    Arena *arena;
    const Flow *flow;
    Client *client;

    /* These may be set before plan_run_steps. */
    const char *stop_after; /* a main step's ID */
    size_t total;           /* of the step counter: the plan's steps, unless cases are added */

    /* Called after each main step that lets the plan go on, but not after the checkpoint. */
    void (*after_step)(void *state, PlanRun *run, const StepResult *result);
    void *state;

    Scope scope; /* whole results, failed ones included, with their requests and responses */
    CleanupStack cleanup;
    size_t position; /* of the step counter; whoever reports a case advances it */

    Outcome outcome;
    const char *error;      /* NULL while it is passed or stopped */
    const char *stopped_at; /* the checkpoint, once reached; nothing is cleaned up then */
    bool ended_early;       /* at a failure that a known issue covers */
    IssueRecords known_issues, resolved_issues;
    Duration started;
};

PlanRun *plan_run_create(Arena *arena, const Flow *flow, Client *client);

/* The main steps, then verification, as far as they go. A step that the scope already has is passed
 * over. */
void plan_run_steps(PlanRun *run);

/* Ends the run as failed, error or aborted. An earlier failure or error stands, unless this is an
 * abort. `error` is copied. */
void plan_run_end(PlanRun *run, Outcome outcome, const char *error);

/* Does nothing after a checkpoint. */
void plan_run_cleanup(PlanRun *run);

/* For EVENT_RUN_FINISHED. */
RunEnding plan_run_ending(const PlanRun *run);

#endif
