/* spec_flows.h: the project that the search leads to, with each of its plans run once. */
#ifndef AAT_RUN_SPEC_FLOWS_H
#define AAT_RUN_SPEC_FLOWS_H

#include "fuzz/fuzz.h"
#include "infer/project/blueprint.h"
#include "infer/project/lifecycle.h"
#include "run/session.h"

/* A flow, or a plan of the user's, whose steps have run and whose cleanup is still owed. */
typedef struct {
    PlanRun *run;
    const char *name;
    NameList targets; /* the IDs of the steps to fuzz */
    NameList assumed; /* see sharing_assume */
    bool is_refused;
} FlowRun;

typedef LIST(FlowRun) FlowRuns;

/* Fill the first six, and leave the rest zeroed. It must not move once in use. */
typedef struct {
    Session *session;
    const Reach *reach;
    Campaign *campaign;
    Caller caller;
    const Reporter *reporter;
    const Reporter *relay; /* for the events of the plans */

    Blueprint blueprint;
    Project *project;

    Lifecycles lifecycles;
    FlowRuns runs;
    NameList warnings;
    bool shares;
    Map made;            /* see spec_sharing.h */
    bool is_over_budget; /* so some were not run */
} SpecFlows;

/* Builds the project, and runs each plan but for its cleanup. A step that fails there, though it
 * worked alone, is taken out. Unless it must run all, it leaves a quarter of the budget. */
bool spec_flows_run(SpecFlows *flows, const Value *error_rules, bool must_run_all, Error *error);

/* Reports the steps that ran, each ID once. */
void spec_flows_report(SpecFlows *flows);

#endif
