/* cause_report.h: hands the causes over: one event for each fault, with its places, and what
 * `aat replay` needs to send it again. */
#ifndef AAT_FUZZ_CAUSE_REPORT_H
#define AAT_FUZZ_CAUSE_REPORT_H

#include "fuzz/results.h"

/* Those of one fault. The one that stands for them all comes first. */
typedef LIST(const Cause *) Places;

/* Each ID to its Places. */
Map causes_by_id(Arena *arena, const Causes *causes);

/* Warns of crashes that no case explains, and of a log that stayed empty. */
void causes_warn_of_log(const FuzzedPlan *plan, const Causes *causes);

/* Emits through the plan's reporter, and adds to the results' regressions that of --fuzz-save.
 * `needs_flows` is as in ReplayNote. */
void cause_report(const FuzzedPlan *plan, Results *results, const Places *places, bool needs_flows);

#endif
