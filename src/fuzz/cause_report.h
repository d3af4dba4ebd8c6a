/* cause_report.h: hands the causes over: one event for each fault, with its places, and what
 * `aat replay` needs to send it again. */
#ifndef AAT_FUZZ_CAUSE_REPORT_H
#define AAT_FUZZ_CAUSE_REPORT_H

#include "fuzz/results.h"

/* Emits through the plan's reporter, and adds to the results' regressions those of --fuzz-save. */
void causes_report(const FuzzedPlan *plan, Results *results);

#endif
