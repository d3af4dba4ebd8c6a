/* journal.h: journal.jsonl, to which each record is appended as it happens, so that a killed run
 * can still be read. A line is an object with one member, such as {"step":{...}}. */
#ifndef AAT_REPORT_ARCHIVE_JOURNAL_H
#define AAT_REPORT_ARCHIVE_JOURNAL_H

#include "report/archive/repeats.h"
#include "report/redactor.h"
#include "report/stream/json_stream.h"

#define JOURNAL_FILE "journal.jsonl"

typedef enum {
    ENTRY_METADATA,
    ENTRY_STEP,
    ENTRY_PLAN_STEP,
    ENTRY_CLEANUP,
    ENTRY_SKIP,
    ENTRY_FUZZ_WARNING,
    ENTRY_CAUSE,
    ENTRY_AGAIN,
    ENTRY_KIND_COUNT,
} EntryKind;

typedef struct {
    const char *path;
    int descriptor;
    Buffer pending;
    size_t length;
    struct {
        size_t start, end; /* the part of the file that holds every line of the kind */
    } spans[ENTRY_KIND_COUNT];
    StoredKinds kinds;
    Map repeats;            /* as repeats_count keeps them */
    size_t reviewed_length; /* the lines before this are redacted again when they are copied */
    int failure; /* the errno of the first write that failed; nothing is written after it */
} Journal;

/* Creates the directory too. The file is closed with `arena`. NULL on failure. */
Journal *journal_create(Arena *arena, const char *directory, Error *error);

/* NULL for a plan step, a warning and a repeat, which are plain Values. */
const RecordType *journal_entry_type(EntryKind kind);

/* `entry` is a record of that type, or such a Value. */
void journal_add(Journal *journal, EntryKind kind, const void *entry);

/* Adds a step or a cleanup. Returns true if it was only counted, as a repeat. */
bool journal_add_step(Arena *scratch, Journal *journal, const Event *event);

/* Writes the lines added so far, with one system call. */
void journal_commit(Journal *journal);

bool journal_has(const Journal *journal, EntryKind kind);

/* Writes every entry of a kind as an item of the open array. */
void journal_copy(const Journal *journal, EntryKind kind, Redactor *redactor, JsonStream *stream);

/* Takes a line apart. False if it is not one of ours. */
bool journal_split_line(String line, EntryKind *kind, String *json);

#endif
