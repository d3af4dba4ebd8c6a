/* upkeep.h: work on the archive directory as a whole. Both go on past a directory that they cannot
 * handle, and say so in `error`. */
#ifndef AAT_REPORT_ARCHIVE_UPKEEP_H
#define AAT_REPORT_ARCHIVE_UPKEEP_H

#include "base/error.h"

/* Deletes the run-* and batch-* directories in `root` whose names date them more than `days` back,
 * and returns their names. One whose name holds no date, or whose ledger `aat clean` still needs,
 * is kept with a warning. */
NameList archive_clean(Arena *arena, const char *root, size_t days, bool dry_run, Error *error);

/* Writes every finished run's summary.json anew, and returns how many there were. */
size_t archive_rebuild_summaries(Arena *arena, const char *root, Error *error);

#endif
