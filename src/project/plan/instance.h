/* instance.h: a plan made ready to run: defaults and layers merged, mutations expanded, everything
 * checked, and the steps in execution order. An instance is read-only, so threads may share it. */
#ifndef AAT_PROJECT_PLAN_INSTANCE_H
#define AAT_PROJECT_PLAN_INSTANCE_H

#include "project/plan/plan.h"
#include "project/project.h"

typedef struct {
    NameList layers;   /* applied after a recipe's own */
    bool no_mutations; /* ignore `mutations` and `mutationScope` */
    bool no_fuzz;      /* ignore `fuzz` blocks */

    /* Leave out project_check_node, for a caller that sends nothing or has no templates. */
    bool no_template_checks;
} InstanceOptions;

typedef struct {
    const Project *project;
    const Plan *plan;
    NameList layers; /* all that were applied, weakest first, each once */
    Steps steps;     /* in execution order, so a step's dependencies come before it */
    Steps verification;
    CleanupEntries cleanup;
    Map steps_by_id; /* main and verification */
} PlanInstance;

/* Returns NULL after adding every problem to `error`; warnings go there too. `options` may be NULL.
 * The instance borrows from the plan and the project, and changes neither. */
const PlanInstance *plan_instantiate(Arena *arena, const Project *project, const Plan *plan,
                                     const InstanceOptions *options, Error *error);

/* The main or verification step of that ID, or NULL. */
const Step *instance_step(const PlanInstance *instance, const char *id);

/* The IDs of the main steps, for hints. */
NameList instance_step_ids(Arena *arena, const PlanInstance *instance);

/* Equal for two instances of one plan if and only if they would send the same, leaving pools and
 * expressions unevaluated and whichever layer gave a value. */
String instance_fingerprint(Arena *arena, const PlanInstance *instance);

#endif
