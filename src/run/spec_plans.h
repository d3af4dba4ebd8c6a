/* spec_plans.h: the plans of `aat fuzz --manifest` that hold edits which the search cannot repeat,
 * such as wiring, transforms and assertions. They are run, and fuzzed, as they are written. */
#ifndef AAT_RUN_SPEC_PLANS_H
#define AAT_RUN_SPEC_PLANS_H

#include "run/spec_flows.h"
#include "run/spec_run.h"

typedef struct {
    const char *name;
    PlanRun *run;
    NameList targets; /* the IDs of steps */
} EditedPlan;

/* Fill the first five, and leave the rest zeroed. It must not move once in use. */
typedef struct {
    Session *session;
    const SpecRequest *request;
    Reach *reach; /* its discoveries learn what the plans have carried out */
    Caller caller;
    const Reporter *reporter;

    LIST(EditedPlan) plans;
    Map targets;         /* what tells each from the others */
    const char *failure; /* the first of the user's checks that did not hold; or NULL */
    Reporter relay;
    bool is_fuzzing;
} SpecPlans;

/* Runs each but for its cleanup. Does nothing without a project, or if the run is locked out. */
void spec_plans_run(SpecPlans *plans);

/* Leaves the search's flows only the targets that no plan has taken over. */
void spec_plans_take_targets(const SpecPlans *plans, Lifecycles *lifecycles);

/* Adds one for each plan that has a target, and from then on passes on all events. */
void spec_plans_add_fuzzers(SpecPlans *plans, Campaign *campaign, const FuzzHost *host,
                            Fuzzers *fuzzers, Error *error);

void spec_plans_clean_up(const SpecPlans *plans);

#endif
