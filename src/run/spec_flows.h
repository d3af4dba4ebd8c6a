/* spec_flows.h: the project that the search leads to, with each of its plans run once. */
#ifndef AAT_RUN_SPEC_FLOWS_H
#define AAT_RUN_SPEC_FLOWS_H

#include "fuzz/fuzz.h"
#include "infer/project/blueprint.h"
#include "infer/project/lifecycle.h"
#include "run/session.h"

typedef struct {
    PlanRun *run;     /* NULL for a flow that is not fuzzed */
    NameList assumed; /* see sharing_assume */
} FlowRun;

/* Fill the first five, and leave the rest zeroed. It must not move once in use. */
typedef struct {
    Session *session;
    const Reach *reach;
    Campaign *campaign;
    Caller caller;
    const Reporter *reporter;

    Blueprint blueprint;
    Project *project;

    Lifecycles lifecycles;
    LIST(FlowRun) runs; /* one for each lifecycle */
    NameList warnings;
    bool shares;
    Map made;            /* see spec_sharing.h */
    bool is_over_budget; /* so some were not run */

    Reporter relay;
    bool is_reporting; /* the relay drops events until this is set */
} SpecFlows;

/* Builds the project, and runs each plan but for its cleanup. A step that fails there, though it
 * worked alone, is taken out. Unless it must run all, it leaves a quarter of the budget. */
bool spec_flows_run(SpecFlows *flows, const Value *error_rules, bool must_run_all, Error *error);

/* Reports the steps that ran, each ID once, and from then on passes on all events. */
void spec_flows_report(SpecFlows *flows);

/* The fuzzers of the plans that ran. Each has a copy of `host`, with its targets. */
typedef LIST(Fuzzer *) Fuzzers;
Fuzzers spec_flows_fuzzers(SpecFlows *flows, const FuzzHost *host, Error *error);

#endif
