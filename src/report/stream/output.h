/* output.h: a file that is written piece by piece, and appears whole or not at all.
 *
 *     OutputFile out;
 *     if (!output_open(arena, &out, path, error)) ...
 *     for each piece: append to out.buffer, then output_drain(&out)
 *     return output_close(&out, error);
 */
#ifndef AAT_REPORT_STREAM_OUTPUT_H
#define AAT_REPORT_STREAM_OUTPUT_H

#include <stdio.h>

#include "base/error.h"

typedef struct {
    Buffer buffer;
    FILE *file;
    const char *path;      /* NULL if `file` is borrowed */
    const char *temporary; /* renamed to `path` on closing; or NULL */
    int failure;           /* the errno of the first write that failed */
} OutputFile;

/* Creates missing directories. "-" is stdout; a device, a pipe or a link is written in place. */
bool output_open(Arena *arena, OutputFile *out, const char *path, Error *error);

/* Writes to a stream that stays open. */
OutputFile output_to(Arena *arena, FILE *file);

/* Passes the buffer on once it is worth a system call. Failures wait for output_close. */
void output_drain(OutputFile *out);

bool output_close(OutputFile *out, Error *error);

/* For a stream whose owner checks it for errors. */
void output_flush(OutputFile *out);

/* Closes it and leaves no file. */
void output_abandon(OutputFile *out);

/* Writes all of `bytes`. False, with errno set, on failure. */
bool descriptor_write(int descriptor, String bytes);

#endif
