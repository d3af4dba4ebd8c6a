#include "report/archive/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "report/archive/journal.h"
#include "report/archive/running.h"
#include "report/stream/json_file.h"
#include "report/stream/json_text.h"

typedef struct {
    const Reporter *reporter;
    EntryKind kind; /* of the entries now being read */
    size_t steps, cleanups;
    int64_t started; /* in seconds */
} Playback;

static void emit_entry(Arena *scratch, void *state, const Value *entry) {
    Playback *replay = state;
    const RecordType *type = journal_entry_type(replay->kind);
    const void *record = type ? record_read(scratch, type, entry) : NULL;
    Event event = {0};
    switch (replay->kind) {
    case ENTRY_METADATA:
        event = (Event){.kind = EVENT_RUN_STARTED, .metadata = record};
        timestamp_parse(string_of(event.metadata->timestamp), &replay->started, NULL);
        break;
    case ENTRY_STEP:
    case ENTRY_CLEANUP:
        event = (Event){.kind = EVENT_STEP_FINISHED, .step = record, .passed = step_passed(record)};
        event.section = replay->kind == ENTRY_STEP ? step_section(record) : SECTION_CLEANUP;
        event.position = replay->kind == ENTRY_STEP ? ++replay->steps : ++replay->cleanups;
        break;
    case ENTRY_SKIP:
        event = (Event){.kind = EVENT_CLEANUP_SKIPPED, .skip = record};
        break;
    case ENTRY_FUZZ_WARNING:
        event = (Event){.kind = EVENT_WARNING,
                        .text = string_to_text(scratch, value_as_string(entry)),
                        .section = SECTION_FUZZ};
        break;
    case ENTRY_CAUSE:
        event = (Event){.kind = EVENT_FUZZ_CAUSE, .cause = record};
        break;
    case ENTRY_PLAN_STEP:
    case ENTRY_AGAIN:
    case ENTRY_KIND_COUNT:
        return;
    }
    reporter_emit(replay->reporter, &event);
}

static bool replay_archive(Arena *arena, const Archive *run, Playback *replay, Error *error) {
    static const char *const lists[] = {
        "steps", "cleanup", "cleanupSkipped", "fuzzWarnings", "causes", "metadata", NULL};
    static const EntryKind kinds[] = {ENTRY_STEP, ENTRY_CLEANUP, ENTRY_SKIP, ENTRY_FUZZ_WARNING,
                                      ENTRY_CAUSE};
    static const char *const long_metadata[] = {"instantiatedPlan", NULL};
    JsonFile *file = json_file_open(arena, run->file, run->shown_path, error);
    const Value *rest = file ? json_file_object(arena, file, NULL, lists, error) : NULL;
    if (!rest)
        return false;
    const RunEnding *ending = record_read(arena, &run_ending_type, rest);
    const JsonSpan *span = json_file_find(file, "metadata");
    if (!span || !ending->result.outcome)
        return error_fail(error, "%s is damaged, or not a run's archive: it has no %s",
                          run->shown_path, span ? "result.outcome" : "metadata");
    const Value *metadata = json_file_object(arena, file, span, long_metadata, error);
    if (!metadata)
        return false;

    replay->kind = ENTRY_METADATA;
    emit_entry(arena, replay, metadata);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        replay->kind = kinds[i];
        if (!json_file_each(file, lists[i], emit_entry, replay, error))
            return false;
    }
    reporter_emit(replay->reporter, &(Event){.kind = EVENT_RUN_FINISHED, .ending = ending});
    return true;
}

static Map count_repeats(Arena *arena, LineReader reader) {
    Map counts = {0};
    EntryKind kind;
    uint64_t offset;
    for (String line, json; line_reader_next(&reader, &line);)
        if (journal_split_line(line, &kind, &json) && kind == ENTRY_AGAIN &&
            string_to_uint64(json, &offset))
            repeats_count(arena, &counts, offset);
    return counts;
}

/* A kill may leave half a line at the end, which the line reader leaves out. */
static bool replay_lines(Arena *arena, const Archive *run, Playback *replay, int descriptor,
                         Error *error) {
    struct stat status = {0};
    fstat(descriptor, &status);
    LineReader reader = {descriptor, .end = (size_t)status.st_size, .buffer = {.arena = arena}};
    Arena *scratch = arena_create();
    Map repeats = count_repeats(arena, reader);
    size_t number = 0, offset = 0;
    replay->started = status.st_mtime;
    bool intact = true;
    for (String line, json; intact && line_reader_next(&reader, &line); arena_reset(scratch)) {
        number++;
        intact = journal_split_line(line, &replay->kind, &json) &&
                 (replay->kind == ENTRY_METADATA) == (number == 1);
        size_t start = offset;
        offset += line.length + 1;
        if (intact && replay->kind == ENTRY_AGAIN)
            continue;
        const Value *entry =
            intact ? json_text_parse_record(scratch,
                                            repeats_add_times(scratch, &repeats, start, json), NULL)
                   : NULL;
        intact = entry != NULL;
        if (intact)
            emit_entry(scratch, replay, entry);
    }
    arena_destroy(scratch);
    if (reader.failure)
        return error_fail(error, "cannot read %s: %s", run->shown_path, strerror(reader.failure));
    if (!intact || number == 0)
        return error_fail(error, "%s is damaged: line %zu is not a whole journal entry",
                          run->shown_path, number + (number == 0));
    RunEnding ending = {
        .unfinished = true,
        .result = {.outcome = outcome_name(OUTCOME_ABORTED),
                   .error = archive_is_running(run)
                                ? "the run is still going; this is what it has done so far"
                                : "the run was killed; this is what its journal holds",
                   .duration_ms = (status.st_mtime - replay->started) * 1000}};
    reporter_emit(replay->reporter, &(Event){.kind = EVENT_RUN_FINISHED, .ending = &ending});
    return true;
}

static bool replay_journal(Arena *arena, const Archive *run, Playback *replay, Error *error) {
    int descriptor = open(run->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_fail(error, "cannot read %s: %s", run->shown_path, strerror(errno));
    bool replayed = replay_lines(arena, run, replay, descriptor, error);
    close(descriptor);
    return replayed;
}

bool archive_replay(const Archive *run, const Reporter *reporter, Error *error) {
    Arena *arena = arena_create();
    Playback replay = {.reporter = reporter};
    bool replayed = text_equal(path_extension(run->file), path_extension(JOURNAL_FILE))
                        ? replay_journal(arena, run, &replay, error)
                        : replay_archive(arena, run, &replay, error);
    arena_destroy(arena);
    return replayed;
}

typedef struct {
    Arena *scratch;
    Tally *tally;
    const Reporter *reporter;
} Tallying;

static void tally_and_pass_on(void *state, const Event *event) {
    Tallying *tallying = state;
    tally_add(tallying->scratch, tallying->tally, event);
    arena_reset(tallying->scratch);
    reporter_emit(tallying->reporter, event);
}

bool archive_tally(const Archive *run, Tally *tally, const Reporter *reporter, Error *error) {
    Tallying tallying = {arena_create(), tally, reporter};
    bool replayed = archive_replay(run, &(Reporter){tally_and_pass_on, &tallying}, error);
    arena_destroy(tallying.scratch);
    return replayed;
}

static const Summary *stored_summary(Arena *scratch, const Archive *run) {
    static const char *const long_lists[] = {"fuzzCases", NULL};
    const char *path = path_join(scratch, run->directory, SUMMARY_FILE);
    if (!text_equal(path_base(run->file), ARCHIVE_FILE) ||
        !path_is_inside(scratch, run->directory, path))
        return NULL;
    Error ignored = {.arena = scratch};
    JsonFile *file = json_file_open(scratch, path, path, &ignored);
    const Summary *summary =
        record_read(scratch, &summary_type,
                    file ? json_file_object(scratch, file, NULL, long_lists, &ignored) : NULL);
    return summary->outcome ? summary : NULL;
}

const Summary *archive_read_summary(Arena *arena, const Archive *run, Error *error) {
    Arena *scratch = arena_create();
    const Summary *summary = stored_summary(scratch, run);
    if (!summary) {
        Tally *tally = tally_create(scratch);
        if (archive_tally(run, tally, NULL, error))
            summary = summary_of(scratch, tally);
    }
    summary = record_copy(arena, &summary_type, summary);
    arena_destroy(scratch);
    return summary;
}

static const BatchDocument *unfinished_batch(Arena *arena, const Archive *batch, Error *error) {
    Archives found = archive_list(arena, batch->directory);
    BatchDocument *document = ARENA_NEW(arena, BatchDocument);
    for (size_t i = found.count; i > 0; i--) {
        const Archive *run = &found.items[i - 1];
        if (run->is_batch)
            continue;
        const Summary *summary = archive_read_summary(arena, run, error);
        if (!summary)
            return NULL;
        BatchRun entry = {.plan_name = summary->name, .run_id = run->name};
        batch_run_conclude(&entry, summary);
        LIST_PUSH(arena, &document->runs, entry);
    }
    document->metadata.batch_id = batch->name;
    document->result = batch_result(&document->runs, 0);
    document->result.outcome = outcome_name(OUTCOME_ABORTED);
    document->result.error =
        archive_is_running(batch) ? "the batch is still going" : "the batch was killed";
    return document;
}

const BatchDocument *archive_read_batch(Arena *arena, const Archive *batch, Error *error) {
    if (!path_exists(batch->file))
        return unfinished_batch(arena, batch, error);
    Arena *scratch = arena_create();
    JsonFile *file = json_file_open(scratch, batch->file, batch->shown_path, error);
    const Value *object = file ? json_file_object(arena, file, NULL, NULL, error) : NULL;
    arena_destroy(scratch);
    const BatchDocument *document = record_read(arena, &batch_document_type, object);
    if (object && !document->result.outcome)
        error_fail(error, "%s is damaged, or not a batch's record: it has no result.outcome",
                   batch->shown_path);
    return document->result.outcome ? document : NULL;
}

bool archive_batch_run(Arena *arena, const Archive *batch, const BatchRun *entry, Archive *run) {
    if (!entry->run_id || !archive_open_child(arena, batch->directory, entry->run_id, run) ||
        run->is_batch)
        return false;
    run->batch_name = batch->name;
    if (!text_equal(batch->shown_path, batch->file))
        run->shown_path = text_format(arena, "%s (%s)", batch->shown_path, run->name);
    return true;
}
