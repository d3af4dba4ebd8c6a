/* plan.h: a plan that is being fuzzed, and what its happy path has shown. */
#ifndef AAT_FUZZ_PLAN_H
#define AAT_FUZZ_PLAN_H

#include "flow/plan_run.h"
#include "fuzz/campaign.h"
#include "fuzz/case_store.h"
#include "fuzz/host.h"
#include "fuzz/topology.h"

typedef struct {
    Campaign *campaign;
    PlanRun *run;
    const FuzzHost *host;
    Arena *arena;
    Instant started;
    Topology topology;
    bool is_over; /* none of its own steps will run any more */

    /* Guarded by the lanes' lock. */
    CaseStore *store; /* shared by the plans that are sent together */
    Map step_ids;     /* those that counted cases have taken */
    size_t failing[FINDING_COUNT];
    bool auth_probed;
} FuzzedPlan;

/* What the happy path got for a step; NULL if it never ran. For one that is still to come, a
 * success about which nothing else is known. */
const StepResult *plan_happy_result(const FuzzedPlan *plan, size_t step);

/* Adds a warning to the fuzz summary. */
void plan_warn(const FuzzedPlan *plan, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether the answer is a 502, 503 or 504 from an operation that the happy path had to retry too.
 */
bool plan_got_past(const FuzzedPlan *plan, const StepResult *result);

/* Whether a step that was sent after a case got no response, or a 5xx that the happy path did not
 * get past. Behind a proxy, a 502 is how a crashed worker looks. `result` may be NULL. */
bool plan_step_broke(const FuzzedPlan *plan, const StepResult *result);

#endif
