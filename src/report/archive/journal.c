#include "report/archive/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/privacy.h"
#include "data/json.h"
#include "model/event.h"
#include "report/archive/running.h"

static const char *const line_starts[ENTRY_KIND_COUNT] = {
    [ENTRY_METADATA] = "{\"metadata\":",   [ENTRY_STEP] = "{\"step\":",
    [ENTRY_PLAN_STEP] = "{\"planStep\":",  [ENTRY_CLEANUP] = "{\"cleanup\":",
    [ENTRY_SKIP] = "{\"cleanupSkipped\":", [ENTRY_FUZZ_WARNING] = "{\"fuzzWarning\":",
    [ENTRY_CAUSE] = "{\"cause\":",         [ENTRY_AGAIN] = "{\"again\":",
};

static void close_journal(void *resource) {
    close(((Journal *)resource)->descriptor);
}

Journal *journal_create(Arena *arena, const char *directory, Error *error) {
    if (!private_directory_create(directory, error))
        return NULL;
    archive_mark_running(arena, directory);
    const char *path = path_join(arena, directory, JOURNAL_FILE);
    int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, PRIVATE_FILE);
    if (descriptor < 0) {
        error_fail(error, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    Journal *journal = ARENA_NEW(arena, Journal);
    *journal = (Journal){.path = path, .descriptor = descriptor, .pending = {.arena = arena}};
    arena_defer(arena, close_journal, journal);
    return journal;
}

bool journal_has(const Journal *journal, EntryKind kind) {
    return journal->spans[kind].end > 0;
}

const RecordType *journal_entry_type(EntryKind kind) {
    static const RecordType *const types[ENTRY_KIND_COUNT] = {[ENTRY_METADATA] = &run_metadata_type,
                                                              [ENTRY_STEP] = &step_record_type,
                                                              [ENTRY_CLEANUP] = &step_record_type,
                                                              [ENTRY_SKIP] = &skip_record_type,
                                                              [ENTRY_CAUSE] = &cause_record_type};
    return types[kind];
}

void journal_add(Journal *journal, EntryKind kind, const void *entry) {
    Buffer *pending = &journal->pending;
    if (!journal_has(journal, kind))
        journal->spans[kind].start = journal->length + pending->length;
    buffer_add_text(pending, line_starts[kind]);
    if (journal_entry_type(kind))
        record_write(pending, journal_entry_type(kind), entry);
    else
        json_write(pending, entry, JSON_VALID_UTF8);
    buffer_add_text(pending, "}\n");
    journal->spans[kind].end = journal->length + pending->length;
}

bool journal_add_step(Arena *scratch, Journal *journal, const Event *event) {
    Arena *arena = journal->pending.arena;
    size_t stored =
        repeats_find(arena, &journal->kinds, event, journal->length + journal->pending.length);
    if (stored > 0) {
        repeats_count(arena, &journal->repeats, stored);
        journal_add(journal, ENTRY_AGAIN, value_unsigned(scratch, stored));
        return true;
    }
    StepRecord step = *event->step;
    /* The console and --json still show these. */
    if (step.abridged)
        step.display_outputs.count = step.iterations.count = 0;
    journal_add(journal, event->section == SECTION_CLEANUP ? ENTRY_CLEANUP : ENTRY_STEP, &step);
    return false;
}

void journal_commit(Journal *journal) {
    if (!journal->failure &&
        !descriptor_write(journal->descriptor, buffer_string(&journal->pending)))
        journal->failure = errno;
    journal->length += journal->pending.length;
    journal->pending.length = 0;
}

static bool take_entry(String line, EntryKind kind, String *json) {
    String start = string_of(line_starts[kind]);
    if (!string_starts_with(line, start) || !string_ends_with(line, STRING("}")))
        return false;
    *json = string_slice(line, start.length, line.length - 1);
    return true;
}

static void copy_reviewed(Arena *scratch, Redactor *redactor, const RecordType *type, String json,
                          JsonStream *stream) {
    bool holds_secret = redact_string(scratch, redactor, json).bytes != json.bytes;
    const Value *entry = holds_secret ? json_parse(scratch, json, NULL) : NULL;
    if (entry && type) {
        const void *record =
            redact_record(scratch, redactor, type, record_read(scratch, type, entry));
        json_stream_value(stream, NULL, record_value(scratch, type, record));
    } else if (entry) {
        json_stream_value(stream, NULL, redact_document(scratch, redactor, entry));
    } else {
        json_stream_text(stream, json);
    }
}

void journal_copy(const Journal *journal, EntryKind kind, Redactor *redactor, JsonStream *stream) {
    Arena *scratch = arena_create(), *line_arena = arena_create();
    LineReader reader = {.descriptor = journal->descriptor,
                         .offset = journal->spans[kind].start,
                         .end = journal->spans[kind].end,
                         .buffer = {.arena = scratch}};
    size_t offset = journal->spans[kind].start;
    for (String line, json; line_reader_next(&reader, &line); offset += line.length + 1) {
        if (!take_entry(line, kind, &json))
            continue;
        bool is_abridged = string_ends_with(json, STRING("\"abridged\":true}"));
        arena_reset(line_arena);
        json = repeats_add_times(line_arena, &journal->repeats, offset, json);
        if (offset < journal->reviewed_length)
            copy_reviewed(line_arena, redactor, journal_entry_type(kind), json, stream);
        else if (is_abridged)
            json_stream_line(stream, json);
        else
            json_stream_text(stream, json);
    }
    if (reader.failure)
        stream->out->failure = reader.failure;
    arena_destroy(line_arena);
    arena_destroy(scratch);
}

bool journal_split_line(String line, EntryKind *kind, String *json) {
    for (*kind = 0; *kind < ENTRY_KIND_COUNT; (*kind)++)
        if (take_entry(line, *kind, json))
            return true;
    return false;
}
