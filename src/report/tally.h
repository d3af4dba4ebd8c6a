/* tally.h: the counts and conclusions of one attempt at a run, gathered from its events. A live
 * run and a replayed archive give the same tally. */
#ifndef AAT_REPORT_TALLY_H
#define AAT_REPORT_TALLY_H

#include "base/map.h"
#include "report/step_record.h"
#include "report/stream/spool.h"

typedef struct {
    const char *name;
    int64_t count;
} NamedCount;

typedef LIST(NamedCount) NamedCounts;

typedef struct {
    Arena *arena;
    Value *metadata;
    const Value *ending; /* the data of EVENT_RUN_FINISHED; NULL until then */

    int64_t steps, passed; /* without setup copies and cleanup */
    int64_t copies, passed_copies, planned;
    Map own_steps; /* the IDs of the steps and cleanups that fuzzing did not add */
    int64_t validated_requests, validated_responses, violations;

    bool is_deep; /* known only to a live run */
    int64_t cases, failing_cases, cases_with_finding;
    NamedCounts findings;               /* in the order of the summary line */
    NamedCounts setups;                 /* in the order of the setup line */
    Spool case_records;                 /* the fuzz record of every case */
    Spool failing_lines, warning_lines; /* a line for each finding that no cause is sure to show */
    Value *causes;                      /* worst first */
    Value *fuzz_warnings;
} Tally;

/* It lives in `arena`, which must stay its own. */
Tally *tally_create(Arena *arena);

void tally_add(Arena *scratch, Tally *tally, const Event *event);

/* Whether the event is a case, a copy, or the cleanup of what one of those made. */
bool tally_is_from_fuzzing(const Tally *tally, const Event *event);

/* OUTCOME_ERROR for an outcome that this release does not know. */
Outcome tally_outcome(const Tally *tally);

/* The archive's `result`. */
const Value *tally_result(const Tally *tally);

/* NULL unless the seed decided something. */
const Value *tally_deciding_seed(const Tally *tally);

/* The plan's prompt, description or goal; NULL if it has none. */
const Value *tally_plan_title(const Tally *tally);

/* These are NULL where there is nothing to count. */
Value *tally_fuzz_counts(Arena *arena, const Tally *tally);
Value *tally_issues(Arena *arena, const Tally *tally);

/* summary.json, less `fuzzCases`. */
Value *tally_summary(Arena *arena, const Tally *tally);

/* The violations in a step's requests and responses, those of its iterations included. */
int64_t step_violation_count(const Value *step);

/* Lower for a worse cause, and never negative. `cause` is its record, or that of a step. */
int cause_rank(String finding, bool fails, const Value *cause);

typedef struct {
    int64_t steps, passed;
} StepCounts;

/* The steps and cases of a summary, without their setup copies. */
StepCounts summary_step_counts(const Value *summary);

#endif
