/* batch_document.h: batch.json, and the --json documents that follow from it. */
#ifndef AAT_REPORT_BATCH_DOCUMENT_H
#define AAT_REPORT_BATCH_DOCUMENT_H

#include "report/summary.h"

typedef struct {
    const char *version, *batch_id, *timestamp, *tool_version; /* the reporters set these */
    const char *source, *shard;
    NameList layers;
    const Value *layer_groups, *seed;
} BatchMetadata;

typedef struct {
    const char *plan_name;   /* the path within the plan directory, without its extension */
    NameList layers;         /* all that apply */
    const char *permutation; /* "a, b" or "(base)"; NULL without layer groups */
    const char *run_id;      /* NULL without an archive */
    const char *outcome, *error, *duplicate_of;
    int64_t step_count, passed_count, failed_count, duration_ms, attempts;
    bool skipped;
    IssueCounts issues;
    const Value *seed;
    const char *archive_path; /* only in --json */
} BatchRun;

typedef LIST(BatchRun) BatchRuns;

typedef struct {
    const char *outcome, *error;
    int64_t total, passed, failed, erred, inconclusive, aborted, skipped, duration_ms;
} BatchResult;

typedef struct {
    BatchMetadata metadata;
    BatchRuns runs;
    BatchResult result;
} BatchDocument;

extern const RecordType batch_document_type, batch_run_type;

/* A BatchRun and a BatchResult as `aat run batch --json` has them. */
extern const RecordType batch_run_json_type, batch_result_json_type;

/* Sets the outcome and the counts of a run that has this summary.json. */
void batch_run_conclude(BatchRun *run, const Summary *summary);

BatchResult batch_result(const BatchRuns *runs, int64_t milliseconds);

/* `plan [permutation]`, or just the plan. Printable. */
const char *batch_run_name(Arena *arena, const BatchRun *run);

/* `3/4 PASSED, 1 FAILED` */
const char *batch_totals_text(Arena *arena, const BatchResult *result);

#endif
