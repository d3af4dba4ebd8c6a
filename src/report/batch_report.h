/* batch_report.h: everything that a batch prints and writes. Its functions may be called from any
 * lane between batch_report_create and batch_report_finish. */
#ifndef AAT_REPORT_BATCH_REPORT_H
#define AAT_REPORT_BATCH_REPORT_H

#include "report/batch_document.h"
#include "report/run_report.h"

typedef struct {
    BatchMetadata metadata; /* borrowed */
    size_t run_count;       /* scheduled runs, without the skipped ones */
    bool parallel;
} BatchOptions;

typedef struct BatchReport BatchReport;

/* Lasts as long as `arena`. Nothing is written until a run is recorded, so a batch that cannot
 * start just creates one and finishes it with the reason. */
BatchReport *batch_report_create(Arena *arena, const OutputOptions *output,
                                 const BatchOptions *options);

/* For notes and warnings about the batch as a whole. */
const Reporter *batch_report_sink(BatchReport *batch);

/* The report of the run scheduled at `index`, from 0, in that run's own `arena`. Use it as in
 * run_report.h; run_report_finish records it in the batch. A plan that an interrupt kept from
 * starting gets run_report_fail with OUTCOME_ABORTED. `entry` says which plan it is, and is copied.
 */
RunReport *batch_report_start_run(Arena *arena, BatchReport *batch, size_t index,
                                  const BatchRun *entry);

/* Records that `entry` was not run because `kept` is the same. */
void batch_report_skip(BatchReport *batch, const BatchRun *entry, const BatchRun *kept);

/* Writes batch.json and the reports, and prints the closing lines or the JSON document. `error`,
 * unless NULL, is the batch's own and makes the outcome an error; showing it on stderr is left to
 * the caller. */
const RunSummary *batch_report_finish(BatchReport *batch, const char *error);

#endif
