/* temporary.h: files and directories under TMPDIR that leave nothing behind. */
#ifndef AAT_REPORT_STREAM_TEMPORARY_H
#define AAT_REPORT_STREAM_TEMPORARY_H

#include "base/error.h"

/* An open file that has no name; -1, with errno set, on failure. */
int temporary_file(Arena *arena);

/* A private directory, removed with what it holds when `arena` ends. NULL on failure. */
const char *temporary_directory(Arena *arena, Error *error);

#endif
