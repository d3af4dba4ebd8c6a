#include "report/stream/spool.h"

#include <unistd.h>

#include "data/json.h"
#include "report/stream/output.h"
#include "report/stream/temporary.h"

#define MEMORY_BYTES ((size_t)96 * 1024)

static void close_descriptor(void *resource) {
    close(*(int *)resource);
}

static void spill(Spool *spool) {
    Arena *arena = spool->memory.arena;
    if (!spool->descriptor) {
        int descriptor = temporary_file(arena);
        if (descriptor < 0) {
            spool->file_failed = true;
            return;
        }
        spool->descriptor = arena_duplicate(arena, &descriptor, sizeof descriptor);
        arena_defer(arena, close_descriptor, spool->descriptor);
    }
    spool->file_failed = !descriptor_write(*spool->descriptor, buffer_string(&spool->memory));
    if (!spool->file_failed) {
        spool->file_length += spool->memory.length;
        spool->memory.length = 0;
    }
}

static void end_line(Spool *spool) {
    buffer_add_byte(&spool->memory, '\n');
    spool->count++;
    if (spool->memory.length >= MEMORY_BYTES && !spool->file_failed)
        spill(spool);
}

void spool_add(Spool *spool, String line) {
    buffer_add(&spool->memory, line);
    end_line(spool);
}

void spool_add_value(Spool *spool, const Value *value) {
    json_write(&spool->memory, value, JSON_VALID_UTF8);
    end_line(spool);
}

void spool_add_record(Spool *spool, const RecordType *type, const void *record) {
    record_write(&spool->memory, type, record);
    end_line(spool);
}

SpoolCursor spool_read(Arena *arena, const Spool *spool) {
    return (SpoolCursor){
        .file = {.descriptor = spool->descriptor ? *spool->descriptor : -1,
                 .end = spool->file_length,
                 .buffer = {.arena = arena}},
        .memory = {spool->memory.bytes, spool->memory.length},
    };
}

bool spool_next(SpoolCursor *cursor, String *line) {
    return line_reader_next(&cursor->file, line) ||
           (cursor->memory.length > 0 && string_cut(cursor->memory, '\n', line, &cursor->memory));
}
