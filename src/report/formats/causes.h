/* causes.h: gathers a digest's causes, one run at a time.
 *
 * Deep fuzzing records its own causes, whose IDs are the same in every shard. Whatever else went
 * wrong is grouped here by operation, field, finding and status. */
#ifndef AAT_REPORT_FORMATS_CAUSES_H
#define AAT_REPORT_FORMATS_CAUSES_H

#include "report/formats/digest.h"

/* Start with the digest and an arena that lasts for the run. */
typedef struct {
    Digest *digest;
    Arena *arena;
    Map groups; /* ID -> DigestCause */
} CauseGatherer;

void causes_add_step(Arena *scratch, CauseGatherer *gatherer, const Event *event, size_t row);

/* Merges the run's causes into the digest's. */
void causes_end_run(CauseGatherer *gatherer, const Tally *tally);

void causes_sort(Digest *digest);

/* The ID of the cause that a step belongs to; NULL if nothing is wrong with it. */
const char *step_cause_id(Arena *arena, const Event *event);

/* The reasons in a step, a line each: failed checks and spec violations. `cause` is the one whose
 * example it is, or NULL. */
NameList step_problems(Arena *arena, const StepRecord *step, const CauseRecord *cause);

#endif
