#include "report/archive/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "report/archive/journal.h"
#include "report/archive/running.h"
#include "report/batch_document.h"
#include "report/stream/json_file.h"
#include "report/stream/json_text.h"

typedef struct {
    const Reporter *reporter;
    EntryKind kind; /* of the entries now being read */
    size_t steps, cleanups;
} Replay;

static void emit_entry(Arena *scratch, void *state, const Value *entry) {
    Replay *replay = state;
    Event event = {.kind = EVENT_STEP_FINISHED, .data = entry};
    switch (replay->kind) {
    case ENTRY_METADATA:
        event.kind = EVENT_RUN_STARTED;
        break;
    case ENTRY_STEP:
        event.section = step_section(entry);
        event.position = ++replay->steps;
        event.passed = step_passed(entry);
        break;
    case ENTRY_CLEANUP:
        event.section = SECTION_CLEANUP;
        event.position = ++replay->cleanups;
        event.passed = step_passed(entry);
        break;
    case ENTRY_SKIP:
        event.kind = EVENT_CLEANUP_SKIPPED;
        break;
    case ENTRY_FUZZ_WARNING:
        event = (Event){EVENT_WARNING, string_to_text(scratch, value_as_string(entry)),
                        .section = SECTION_FUZZ};
        break;
    case ENTRY_CAUSE:
        event.kind = EVENT_FUZZ_CAUSE;
        break;
    case ENTRY_PLAN_STEP:
    case ENTRY_KIND_COUNT:
        return;
    }
    reporter_emit(replay->reporter, &event);
}

static bool replay_archive(Arena *arena, const Archive *run, Replay *replay, Error *error) {
    static const char *const lists[] = {
        "steps", "cleanup", "cleanupSkipped", "fuzzWarnings", "causes", "metadata", NULL};
    static const EntryKind kinds[] = {ENTRY_STEP, ENTRY_CLEANUP, ENTRY_SKIP, ENTRY_FUZZ_WARNING,
                                      ENTRY_CAUSE};
    static const char *const long_metadata[] = {"instantiatedPlan", NULL};
    JsonFile *file = json_file_open(arena, run->file, run->shown_path, error);
    const Value *ending = file ? json_file_object(arena, file, NULL, lists, error) : NULL;
    if (!ending)
        return false;
    const JsonSpan *span = json_file_find(file, "metadata");
    if (!span || field_string(value_get(ending, "result"), "outcome").length == 0)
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
    reporter_emit(replay->reporter, &(Event){.kind = EVENT_RUN_FINISHED, .data = ending});
    return true;
}

static const Value *unfinished_ending(Arena *arena, const Archive *run, int64_t started,
                                      const struct stat *journal) {
    Value *result = value_object(arena), *ending = value_object(arena);
    value_add_text(arena, result, "outcome", outcome_name(OUTCOME_ABORTED));
    value_add_text(arena, result, "error",
                   archive_is_running(run)
                       ? "the run is still going; this is what it has done so far"
                       : "the run was killed; this is what its journal holds");
    value_add_integer(arena, result, "durationMs", (journal->st_mtime - started) * 1000);
    value_add(arena, ending, "result", result);
    value_add_flag(arena, ending, "unfinished", true);
    return ending;
}

/* A kill may leave half a line at the end, which the line reader leaves out. */
static bool replay_lines(Arena *arena, const Archive *run, Replay *replay, int descriptor,
                         Error *error) {
    struct stat status = {0};
    fstat(descriptor, &status);
    LineReader reader = {descriptor, .end = (size_t)status.st_size, .buffer = {.arena = arena}};
    Arena *scratch = arena_create();
    size_t number = 0;
    int64_t started = status.st_mtime;
    bool intact = true;
    for (String line, json; intact && line_reader_next(&reader, &line); arena_reset(scratch)) {
        number++;
        intact = journal_split_line(line, &replay->kind, &json) &&
                 (replay->kind == ENTRY_METADATA) == (number == 1);
        const Value *entry = intact ? json_text_parse_record(scratch, json, NULL) : NULL;
        intact = entry != NULL;
        if (number == 1)
            timestamp_parse(field_string(entry, "timestamp"), &started, NULL);
        if (intact)
            emit_entry(scratch, replay, entry);
    }
    arena_destroy(scratch);
    if (reader.failure)
        return error_fail(error, "cannot read %s: %s", run->shown_path, strerror(reader.failure));
    if (!intact || number == 0)
        return error_fail(error, "%s is damaged: line %zu is not a whole journal entry",
                          run->shown_path, number + (number == 0));
    reporter_emit(replay->reporter,
                  &(Event){.kind = EVENT_RUN_FINISHED,
                           .data = unfinished_ending(arena, run, started, &status)});
    return true;
}

static bool replay_journal(Arena *arena, const Archive *run, Replay *replay, Error *error) {
    int descriptor = open(run->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_fail(error, "cannot read %s: %s", run->shown_path, strerror(errno));
    bool replayed = replay_lines(arena, run, replay, descriptor, error);
    close(descriptor);
    return replayed;
}

bool archive_replay(const Archive *run, const Reporter *reporter, Error *error) {
    Arena *arena = arena_create();
    Replay replay = {.reporter = reporter};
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

static const Value *stored_summary(Arena *scratch, const Archive *run) {
    static const char *const long_lists[] = {"fuzzCases", NULL};
    const char *path = path_join(scratch, run->directory, SUMMARY_FILE);
    if (!text_equal(path_base(run->file), ARCHIVE_FILE) ||
        !path_is_inside(scratch, run->directory, path))
        return NULL;
    Error ignored = {.arena = scratch};
    JsonFile *file = json_file_open(scratch, path, path, &ignored);
    const Value *summary =
        file ? json_file_object(scratch, file, NULL, long_lists, &ignored) : NULL;
    return value_get(summary, "outcome") ? summary : NULL;
}

const Value *archive_read_summary(Arena *arena, const Archive *run, Error *error) {
    Arena *scratch = arena_create();
    const Value *summary = stored_summary(scratch, run);
    if (!summary) {
        Tally *tally = tally_create(scratch);
        if (archive_tally(run, tally, NULL, error))
            summary = tally_summary(scratch, tally);
    }
    summary = summary ? value_copy(arena, summary) : NULL;
    arena_destroy(scratch);
    return summary;
}

static const Value *unfinished_batch(Arena *arena, const Archive *batch, Error *error) {
    Archives found = archive_list(arena, batch->directory);
    Value *runs = value_array(arena), *metadata = value_object(arena);
    value_add_text(arena, metadata, "batchId", batch->name);
    for (size_t i = found.count; i > 0; i--) {
        const Archive *run = &found.items[i - 1];
        const Value *summary = run->is_batch ? NULL : archive_read_summary(arena, run, error);
        if (!summary && !run->is_batch)
            return NULL;
        if (summary)
            value_push(
                arena, runs,
                batch_entry_of_summary(arena, value_get(summary, "name"), run->name, summary));
    }
    Value *result = batch_result(arena, runs, 0), *document = value_object(arena);
    value_set(arena, result, STRING("outcome"), value_text(arena, outcome_name(OUTCOME_ABORTED)));
    value_add_text(arena, result, "error",
                   archive_is_running(batch) ? "the batch is still going" : "the batch was killed");
    value_add(arena, document, "metadata", metadata);
    value_add(arena, document, "runs", runs);
    value_add(arena, document, "result", result);
    return document;
}

const Value *archive_read_batch(Arena *arena, const Archive *batch, Error *error) {
    if (!path_exists(batch->file))
        return unfinished_batch(arena, batch, error);
    Arena *scratch = arena_create();
    JsonFile *file = json_file_open(scratch, batch->file, batch->shown_path, error);
    const Value *document = file ? json_file_object(arena, file, NULL, NULL, error) : NULL;
    arena_destroy(scratch);
    if (!document || field_string(value_get(document, "result"), "outcome").length > 0)
        return document;
    error_fail(error, "%s is damaged, or not a batch's record: it has no result.outcome",
               batch->shown_path);
    return NULL;
}

bool archive_batch_run(Arena *arena, const Archive *batch, const Value *entry, Archive *run) {
    const char *id = string_to_text(arena, field_string(entry, "runId"));
    if (!archive_open_child(arena, batch->directory, id, run) || run->is_batch)
        return false;
    run->batch_name = batch->name;
    if (!text_equal(batch->shown_path, batch->file))
        run->shown_path = text_format(arena, "%s (%s)", batch->shown_path, run->name);
    return true;
}
