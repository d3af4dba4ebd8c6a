/* spool.h: a list of lines that moves to a temporary file as it grows, so that what a run must
 * keep for its end costs no memory. Without a usable temporary directory it stays in memory.
 * Start with `Spool spool = {.memory = {.arena = arena}};`. */
#ifndef AAT_REPORT_STREAM_SPOOL_H
#define AAT_REPORT_STREAM_SPOOL_H

#include "model/records/codec.h"
#include "report/stream/line_reader.h"

typedef struct {
    Buffer memory; /* the lines after those in the file */
    size_t count;
    int *descriptor;
    size_t file_length;
    bool file_failed;
} Spool;

/* `line` holds no newline. */
void spool_add(Spool *spool, String line);

/* As compact JSON. */
void spool_add_value(Spool *spool, const Value *value);
void spool_add_record(Spool *spool, const RecordType *type, const void *record);

typedef struct {
    LineReader file;
    String memory;
} SpoolCursor;

/* The spool must not change while a cursor is in use. */
SpoolCursor spool_read(Arena *arena, const Spool *spool);

/* `line` is valid until the next call. */
bool spool_next(SpoolCursor *cursor, String *line);

#endif
