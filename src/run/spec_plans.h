/* spec_plans.h: the plans of `aat fuzz --manifest` that hold edits which the search cannot repeat,
 * such as wiring, transforms and assertions. They are run, and fuzzed, as they are written. */
#ifndef AAT_RUN_SPEC_PLANS_H
#define AAT_RUN_SPEC_PLANS_H

#include "run/spec_flows.h"
#include "run/spec_run.h"

/* Fill the first six, and leave the rest zeroed. It must not move once in use. */
typedef struct {
    Session *session;
    const SpecRequest *request;
    Reach *reach; /* its discoveries learn what the plans have carried out */
    Caller caller;
    const Reporter *reporter;
    const Reporter *relay; /* for the events of the plans */

    const char *spec; /* from graph_spec_at */
    FlowRuns runs;
    Map targets;         /* what tells each from the others */
    const char *failure; /* the first of the user's checks that did not hold; or NULL */
} SpecPlans;

/* Runs each but for its cleanup. Does nothing without a project, or if the run is locked out. */
void spec_plans_run(SpecPlans *plans);

/* A replay takes the user's nodes, and from `shared` the address and login of this run. */
NameList spec_plans_replay_flags(const SpecPlans *plans, const NameList *shared);

#endif
