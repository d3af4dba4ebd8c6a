/* encode.h: plans written back as Values, with the keys of a plan file.
 * Credentials are written as they are: hiding them is the caller's job. */
#ifndef AAT_PROJECT_PLAN_ENCODE_H
#define AAT_PROJECT_PLAN_ENCODE_H

#include "project/plan/instance.h"

typedef enum {
    PLAN_FORM_FILE,    /* what plan_decode reads back */
    PLAN_FORM_ARCHIVE, /* a literal is {default: v}; `fuzzSettings` and `appliesTo` */
} PlanForm;

/* To write a changed plan, copy the struct and its list of steps, and change the copy. */
Value *plan_encode(Arena *arena, const Plan *plan, PlanForm form);

/* In the archive's form, with the instance's steps. */
Value *instance_encode(Arena *arena, const PlanInstance *instance);

/* An entry of `steps`, or of `verification` if that is its role. */
Value *step_encode(Arena *arena, const Step *step, PlanForm form);

#endif
