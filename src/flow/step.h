/* step.h: runs one step: resolves its inputs, sends it with its retries and repeats, and judges the
 * answer. The plan's steps, fuzz cases, their setup copies and cleanup all go through here.
 *
 * It stores nothing and emits no step event: the caller adds the result to a scope (scope_add),
 * tells a cleanup stack (cleanup_track) and reports it (step_result_record), as it sees fit.
 *
 * Pool picks and random selections depend only on the seed and the Step's own `id`, so a case or
 * a copy makes the same ones as its original. */
#ifndef AAT_FLOW_STEP_H
#define AAT_FLOW_STEP_H

#include "flow/scope.h"
#include "flow/step_options.h"

/* The result lives in `arena`, and borrows from the scope's results. `step` need not belong to the
 * plan: with `options->inputs` it needs only `id` and `node`, and otherwise `feeds` as well.
 * `options` may be NULL. */
StepResult *step_run(Arena *arena, const Flow *flow, Client *client, const Scope *scope,
                     const Step *step, const StepOptions *options);

/* Resolves and renders without sending or authenticating, so the request has no credential; only
 * `inputs`, `breaks_constraint`, `last.request` and `last.error` are set. An output that the scope
 * lacks is replaced by a stand-in of the input's type, so it works before any step has run. */
StepResult *step_preview(Arena *arena, const Flow *flow, const Scope *scope, const Step *step,
                         const StepOptions *options);

#endif
