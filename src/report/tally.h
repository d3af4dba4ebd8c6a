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

/* How many requests and responses were held against the spec. */
typedef struct {
    const char *mode;
    int64_t runs; /* only for a batch */
    int64_t requests, responses, violations;
} SpecCounts;

typedef struct {
    Arena *arena;
    RunMetadata metadata;
    RunEnding ending; /* empty until EVENT_RUN_FINISHED */

    int64_t steps, passed; /* without setup copies and cleanup */
    int64_t copies, passed_copies, planned;
    Map own_steps; /* the IDs of the steps and cleanups that fuzzing did not add */
    SpecCounts spec;

    bool is_deep; /* known only to a live run */
    int64_t cases, failing_cases, cases_with_finding;
    NamedCounts findings;               /* in the order of the summary line */
    NamedCounts setups;                 /* in the order of the setup line */
    Spool case_records;                 /* the fuzz record of every stored case */
    Spool failing_lines, warning_lines; /* a line for each finding that no cause is sure to show */
    LIST(CauseRecord) causes;           /* worst first */
    NameList fuzz_warnings;
} Tally;

/* It lives in `arena`, which must stay its own. */
Tally *tally_create(Arena *arena);

void tally_add(Arena *scratch, Tally *tally, const Event *event);

/* Whether the event is a case, a copy, or the cleanup of what one of those made. */
bool tally_is_from_fuzzing(const Tally *tally, const Event *event);

/* OUTCOME_ERROR for an outcome that this release does not know. */
Outcome tally_outcome(const Tally *tally);

/* NULL unless the seed decided something. */
const Value *tally_deciding_seed(const Tally *tally);

/* The plan's prompt, description or goal; empty if it has none. */
String tally_plan_title(const Tally *tally);

bool tally_has_cause_of(const Tally *tally, String finding);

/* The violations in a step's requests and responses, those of its iterations included. */
int64_t step_violation_count(const StepRecord *step);

/* Lower for a worse cause, and never negative. `cause` is its record, or NULL. */
int cause_rank(const char *finding, bool fails, const CauseRecord *cause);

#endif
