/* spec_verdict.h: what a run from a spec can claim at its end: whether it tested enough to pass,
 * and whether it left the server as it found it. */
#ifndef AAT_RUN_SPEC_VERDICT_H
#define AAT_RUN_SPEC_VERDICT_H

#include "fuzz/fuzz.h"
#include "infer/reach/reach.h"
#include "model/records/run.h"

/* Why too little was reached to pass, and what to do; NULL if enough was. `least` is a
 * percentage of the operations that were not skipped. */
const char *verdict_on_reach(Arena *arena, const Reach *reach, const CoverageRecord *operations,
                             double least, const char *url);

/* Tells the baseline what was reached. Returns a sentence on the operations that it lists and that
 * were lost; NULL if there are none. */
const char *verdict_on_baseline(Arena *arena, const Reach *reach, Campaign *campaign,
                                bool is_conclusive);

/* Reads the server once more, and notes in `ending` whether it is as it was found. */
void verdict_on_server(Arena *arena, const Reach *reach, Ledger *ledger, RunEnding *ending);

#endif
