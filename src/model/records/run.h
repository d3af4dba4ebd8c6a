/* run.h: what the archive says of a run before its steps, and after them. */
#ifndef AAT_MODEL_RECORDS_RUN_H
#define AAT_MODEL_RECORDS_RUN_H

#include "model/records/step.h"

typedef struct {
    const char *version, *run_id, *timestamp, *name, *tool_version; /* the reporters set these */
    String title;                                                   /* of the spec */
    const Value *plan, *instantiated_plan;
    const char *environment, *graph_version, *oas_validation, *shard;
    int64_t attempt, total_attempts; /* 0 without --retries */
    NameList layers;
    const Value *seed;
    NameList replay_arguments; /* what follows `aat run plan` to run it again */
} RunMetadata;

typedef struct {
    const char *outcome, *error;
    int64_t known_issues, duration_ms;
    bool ended_early;
} ResultRecord;

typedef struct {
    const char *operation, *method, *path;
    const char *reason, *advice; /* why it was not reached, and a flag that may help */
    const char *needs;           /* the operation that makes what it lacks */
    bool unimplemented;
    NameList untried, combined; /* fields that no case varied; that one did only beside others */
} CoverageEntry;

typedef LIST(CoverageEntry) CoverageEntries;

/* The operations that were chosen. */
typedef struct {
    CoverageEntries reached, unreached, skipped;
} CoverageRecord;

typedef struct {
    const char *operation, *reason;
    bool undone;
} HarmRecord;

typedef struct {
    ResultRecord result;
    bool unfinished; /* it is read from the journal of a run that was killed, or still goes */
    IssueRecords known_issues, known_issues_resolved;
    bool seed_used;         /* the seed decided something */
    const char *stopped_at; /* the checkpoint's step ID */
    NameList fuzz_saved;    /* paths */
    const char *fuzz_save_error;
    NameList fixed_causes, leftovers; /* lines: known causes not seen; what was not removed */

    /* A run from a spec has the rest. */
    const CoverageRecord *operations;
    bool counts_cases;
    int64_t cases_tested;
    bool was_watched, left_as_found;
    int64_t reads_compared;
    LIST(HarmRecord) harm;
    NameList differences;
} RunEnding;

extern const RecordType run_metadata_type, run_ending_type, coverage_entry_type,
    coverage_record_type, harm_record_type;

#endif
