/* running.h: tells an archive that is still being written from one whose run was killed. The writer
 * holds a lock on the directory, which the system drops when the process ends. */
#ifndef AAT_REPORT_ARCHIVE_RUNNING_H
#define AAT_REPORT_ARCHIVE_RUNNING_H

#include "report/archive/locate.h"

/* Holds the lock for as long as `arena` lasts. Where it cannot be had, as on a file system without
 * locks, the run looks killed until it ends. */
void archive_mark_running(Arena *arena, const char *directory);

bool archive_is_running(const Archive *archive);

#endif
