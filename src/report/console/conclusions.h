/* conclusions.h: what is printed about a run once it has ended, live or from its archive. */
#ifndef AAT_REPORT_CONSOLE_CONCLUSIONS_H
#define AAT_REPORT_CONSOLE_CONCLUSIONS_H

#include "report/console/printout.h"
#include "report/tally.h"

/* `9 cases: 8 as expected, 1 server-error · setup: 2 fresh, 7 reused` */
const char *fuzz_counts_text(Arena *arena, const Tally *tally);

/* The causes, the findings that no cause stands for, and the fuzzer's warnings. */
void conclusions_add_findings(Printout *printout, const Tally *tally);

/* Just the causes and findings that fail the run. */
void conclusions_add_failing_findings(Printout *printout, const Tally *tally);

/* Whether a run from a spec left the server as it found it; nothing for any other run. */
void conclusions_add_server(Printout *printout, const Tally *tally);

void conclusions_add_known_issues(Printout *printout, const Tally *tally);
void conclusions_add_saved_plans(Printout *printout, const Tally *tally);

#endif
