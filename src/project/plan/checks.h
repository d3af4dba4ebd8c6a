/* checks.h: what `aat validate` asks of plans and workflows beyond what stops a run. */
#ifndef AAT_PROJECT_PLAN_CHECKS_H
#define AAT_PROJECT_PLAN_CHECKS_H

#include "project/plan/instance.h"

/* Loads every workflow's template. Errors: one does not load, or names an unknown slot; an `after`
 * node is unknown. Warnings: a wiring marker that nothing can feed. Returns whether it added no
 * error. */
bool workflows_check(Arena *arena, const Graph *graph, Error *error);

/* Adds an error for each `poolRef` written in the plan that `domain` (which may be NULL) lacks.
 * Returns how many it looked at. */
size_t plan_check_pools(const Plan *plan, const Domain *domain, Error *error);

typedef struct {
    const Step *step;
    const Input *input;
} UnfedInput;

typedef LIST(UnfedInput) UnfedInputs;

/* The inputs of main steps that still need a value: a wiring marker is left, or the input is
 * required and has neither an entry nor a default. `layers` may be NULL. The plan need not be
 * valid. */
UnfedInputs plan_unfed_inputs(Arena *arena, const Graph *graph, const Plan *plan,
                              const LayerStack *layers);

typedef struct {
    const char *step_id; /* NULL for the plan's own entry */
    const KnownIssue *issue;
} PlanIssue;

typedef LIST(PlanIssue) PlanIssues;

/* As written, the plan's own first. */
PlanIssues plan_known_issues(Arena *arena, const Plan *plan);

#endif
