/* context.h: one run of one step, as the parts of `flow` pass it among themselves. */
#ifndef AAT_FLOW_CONTEXT_H
#define AAT_FLOW_CONTEXT_H

#include "base/random.h"
#include "flow/scope.h"
#include "flow/step_options.h"

typedef struct {
    Arena *arena;
    const Flow *flow;
    Client *client; /* NULL in a preview */
    const Scope *scope;
    const Step *step;
    const StepOptions *options;
    const Route *route;
    ExpressionScope expressions;
    StepResult *result;
} StepContext;

/* The generator for one choice of this step. It depends on nothing that other steps or choices do.
 */
static inline Random step_random(const StepContext *context, String choice) {
    Random step = random_derive(context->flow->seed, string_of(context->step->id), 0);
    return random_derive(step.state, choice, 0);
}

#endif
