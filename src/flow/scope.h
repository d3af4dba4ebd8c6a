/* scope.h: the results that a step can refer to, by the plan's step IDs.
 *
 * A scope hides its parent's result for the same step. So a fuzz case runs on a copy of its setup
 * simply by running in a child of the plan's scope that holds the copies. Start with
 * `Scope scope = {.arena = arena, .parent = parent};`. Threads may share one that none changes. */
#ifndef AAT_FLOW_SCOPE_H
#define AAT_FLOW_SCOPE_H

#include "flow/result.h"

typedef struct Scope Scope;

struct Scope {
    Arena *arena;
    const Scope *parent;              /* NULL for the plan's own */
    LIST(const StepResult *) results; /* in the order that they ran */
    Map by_step;
};

/* Borrows `result`, and files it under its step's ID, in place of any earlier one. */
void scope_add(Scope *scope, const StepResult *result);

/* NULL if that step has not run. */
const StepResult *scope_find(const Scope *scope, const char *step_id);

/* The most recent output of that name, or NULL. `from`, unless NULL, gets the result that has it.
 */
const Value *scope_latest_output(const Scope *scope, const char *name, const StepResult **from);

#endif
