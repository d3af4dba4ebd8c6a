/* plan_step.h: a copy or a case as a step of the archive's `instantiatedPlan`. Pure. */
#ifndef AAT_FUZZ_PLAN_STEP_H
#define AAT_FUZZ_PLAN_STEP_H

#include "flow/scope.h"
#include "model/case.h"

/* Its references are turned to the copies that `scope` holds at this moment. */
const Value *plan_step_record(Arena *arena, const Scope *scope, const Case *fuzz_case,
                              const StepResult *result);

#endif
