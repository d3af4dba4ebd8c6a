/* reader.h: reads stored runs back, in memory that does not grow with their length. What comes out
 * was redacted when it was written. A damaged file is an error that says where and how. */
#ifndef AAT_REPORT_ARCHIVE_READER_H
#define AAT_REPORT_ARCHIVE_READER_H

#include "report/archive/locate.h"
#include "report/batch_document.h"
#include "report/tally.h"

/* Emits a run as EVENT_RUN_STARTED (its metadata, less `instantiated_plan`), its steps, cleanup,
 * skips, fuzz warnings and causes, then EVENT_RUN_FINISHED. `position` counts every step, and
 * cleanup on its own. A run that was killed, or is still going, ends as `aborted`, with
 * `unfinished` beside its `result`.
 * step_record.h answers questions about the records. */
bool archive_replay(const Archive *run, const Reporter *reporter, Error *error);

/* Replays a run into `tally`, and passes each event on to `reporter`, which may be NULL. */
bool archive_tally(const Archive *run, Tally *tally, const Reporter *reporter, Error *error);

/* A run's summary.json, computed from the archive if that file is unusable. */
const Summary *archive_read_summary(Arena *arena, const Archive *run, Error *error);

/* A batch's batch.json. For a batch that was killed it is put together from the runs. */
const BatchDocument *archive_read_batch(Arena *arena, const Archive *batch, Error *error);

/* The run of one entry of that document's `runs`. False if it has no archive. */
bool archive_batch_run(Arena *arena, const Archive *batch, const BatchRun *entry, Archive *run);

#endif
