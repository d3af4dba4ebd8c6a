/* writer.h: a run's directory: the journal while it goes, then archive.json and summary.json. */
#ifndef AAT_REPORT_ARCHIVE_WRITER_H
#define AAT_REPORT_ARCHIVE_WRITER_H

#include "report/archive/journal.h"
#include "report/tally.h"

/* Appends what the archive keeps of a redacted event. True for a step that it only counts. */
bool archive_record(Arena *scratch, Journal *journal, const Event *event);

/* Writes both files beside the journal, then removes it. After a failure the journal stays. */
bool archive_write(Arena *scratch, const Journal *journal, const Tally *tally, Redactor *redactor,
                   Error *error);

bool archive_write_summary(Arena *scratch, const char *directory, const Tally *tally, Error *error);

/* Renames archive.json to attempt-NN.json, to make room for the next attempt. */
void archive_keep_attempt(Arena *scratch, const char *directory, int attempt);

#endif
