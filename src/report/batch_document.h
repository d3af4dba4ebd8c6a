/* batch_document.h: batch.json, and the --json document that follows from it. */
#ifndef AAT_REPORT_BATCH_DOCUMENT_H
#define AAT_REPORT_BATCH_DOCUMENT_H

#include "model/status.h"

/* An entry of `runs` for the run that has this summary.json; an empty `run_id` if it has none. */
Value *batch_entry_of_summary(Arena *arena, const Value *plan_name, const char *run_id,
                              const Value *summary);

/* The `result` of these entries. */
Value *batch_result(Arena *arena, const Value *runs, int64_t milliseconds);

/* `plan [permutation]`, or just the plan. Printable. */
const char *batch_entry_name(Arena *arena, const Value *entry);

/* `3/4 PASSED, 1 FAILED` */
const char *batch_totals_text(Arena *arena, const Value *result);

/* Both for --json. `archive_path` may be NULL. */
Value *batch_entry_json(Arena *arena, const Value *entry, const char *archive_path);
Value *batch_summary_json(Arena *arena, const Value *result);

#endif
