/* batch_console.h: what a batch prints about each of its runs, in its three modes. The caller
 * keeps threads apart. `entry` is the run's entry in batch.json. */
#ifndef AAT_REPORT_CONSOLE_BATCH_CONSOLE_H
#define AAT_REPORT_CONSOLE_BATCH_CONSOLE_H

#include "report/batch_document.h"
#include "report/console/conclusions.h"

typedef enum { BATCH_SEQUENTIAL, BATCH_PARALLEL, BATCH_QUIET } BatchMode;

typedef struct {
    const char *name; /* NULL unless the run is going */
    int64_t done, planned;
} RunProgress;

typedef struct {
    Terminal *terminal;
    BatchMode mode;
    RunProgress *runs; /* one for each scheduled run */
    size_t run_count, ended;
    Duration drawn_at;
} BatchConsole;

/* `name` must last until the run ends. */
void batch_console_start_run(Arena *scratch, BatchConsole *console, size_t index, const char *name,
                             const Tally *tally);
void batch_console_advance_run(Arena *scratch, BatchConsole *console, size_t index,
                               const Tally *tally);

/* Adds the run's outcome and findings to `printout`. */
void batch_console_end_run(Printout *printout, BatchConsole *console, size_t index,
                           const BatchRun *entry, const Tally *tally);

void batch_console_add_skipped(Printout *printout, const BatchRun *entry);

#endif
