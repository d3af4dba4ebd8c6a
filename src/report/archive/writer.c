#include "report/archive/writer.h"

#include <unistd.h>

#include "base/file.h"
#include "base/privacy.h"
#include "report/archive/locate.h"
#include "report/summary.h"

/* Nobody reads that many by eye, and indenting them adds a third to their size. */
#define MANY_CASES 1000

bool archive_record(Arena *scratch, Journal *journal, const Event *event) {
    bool is_repeat = false;
    switch (event->kind) {
    case EVENT_RUN_STARTED:
        journal_add(journal, ENTRY_METADATA, event->metadata);
        break;
    case EVENT_STEP_FINISHED:
        if (event->plan_step)
            journal_add(journal, ENTRY_PLAN_STEP, event->plan_step);
        is_repeat = journal_add_step(scratch, journal, event);
        break;
    case EVENT_CLEANUP_SKIPPED:
        journal_add(journal, ENTRY_SKIP, event->skip);
        break;
    case EVENT_FUZZ_CAUSE:
        journal_add(journal, ENTRY_CAUSE, event->cause);
        break;
    case EVENT_WARNING:
        if (event->section == SECTION_FUZZ)
            journal_add(journal, ENTRY_FUZZ_WARNING, value_text(scratch, event->text));
        break;
    case EVENT_NOTE:
    case EVENT_FUZZ_PROGRESS:
    case EVENT_RUN_FINISHED:
        return false;
    }
    journal_commit(journal);
    /* A later step may show that what an earlier one got is a credential. Cases are too many to
     * read twice, and repeat steps whose secrets are known by then. */
    if (event->kind == EVENT_STEP_FINISHED && event->section == SECTION_MAIN)
        journal->reviewed_length = journal->length;
    return is_repeat;
}

/* Writes `value`, adding the journal's plan steps to the list that the keys of `path` lead to. */
static void write_with_plan_steps(Arena *scratch, JsonStream *stream, const char *key,
                                  const Value *value, const char *const *path,
                                  const Journal *journal, Redactor *redactor) {
    if (!*path) {
        json_stream_open(stream, key, '[');
        VALUE_EACH_ITEM (step, value)
            json_stream_value(stream, NULL, step);
        journal_copy(journal, ENTRY_PLAN_STEP, redactor, stream);
        json_stream_close(stream, ']');
        return;
    }
    json_stream_open(stream, key, '{');
    VALUE_EACH_MEMBER (member, value) {
        if (string_is(member->key, *path))
            write_with_plan_steps(scratch, stream, *path, member->value, path + 1, journal,
                                  redactor);
        else
            json_stream_value(stream, string_to_text(scratch, member->key), member->value);
    }
    json_stream_close(stream, '}');
}

static void write_entries(JsonStream *stream, const char *key, const Journal *journal,
                          EntryKind kind, Redactor *redactor) {
    if (!journal_has(journal, kind))
        return;
    json_stream_open(stream, key, '[');
    journal_copy(journal, kind, redactor, stream);
    json_stream_close(stream, ']');
}

static void write_document(Arena *scratch, JsonStream *stream, const Journal *journal,
                           const Tally *tally, Redactor *redactor) {
    static const char *const plan_steps[] = {"instantiatedPlan", "execution", "steps", NULL};
    const RunMetadata *metadata =
        redact_record(scratch, redactor, &run_metadata_type, &tally->metadata);
    json_stream_open(stream, NULL, '{');
    write_with_plan_steps(scratch, stream, "metadata",
                          record_value(scratch, &run_metadata_type, metadata), plan_steps, journal,
                          redactor);
    if (!journal_has(journal, ENTRY_STEP))
        json_stream_value(stream, "steps", value_null());
    write_entries(stream, "steps", journal, ENTRY_STEP, redactor);
    write_entries(stream, "cleanup", journal, ENTRY_CLEANUP, redactor);
    write_entries(stream, "cleanupSkipped", journal, ENTRY_SKIP, redactor);
    write_entries(stream, "fuzzWarnings", journal, ENTRY_FUZZ_WARNING, redactor);
    json_stream_value(stream, "causes",
                      record_list_value(scratch, &cause_record_type, &tally->causes));
    json_stream_members(stream, record_value(scratch, &run_ending_type, &tally->ending));
    json_stream_close(stream, '}');
}

bool archive_write(Arena *scratch, const Journal *journal, const Tally *tally, Redactor *redactor,
                   Error *error) {
    if (journal->failure)
        return error_fail(error, "cannot write %s: %s", journal->path, strerror(journal->failure));
    const char *directory = path_directory(scratch, journal->path);
    OutputFile out;
    if (!output_open(scratch, &out, path_join(scratch, directory, ARCHIVE_FILE), error))
        return false;
    write_document(scratch, &(JsonStream){.out = &out}, journal, tally, redactor);
    if (!output_close(&out, error))
        return false;
    unlink(journal->path);
    /* Replay plans and a project may have been saved there too. */
    path_make_private(directory);
    return archive_write_summary(scratch, directory, tally, error);
}

bool archive_write_summary(Arena *scratch, const char *directory, const Tally *tally,
                           Error *error) {
    OutputFile out;
    if (!output_open(scratch, &out, path_join(scratch, directory, SUMMARY_FILE), error))
        return false;
    JsonStream stream = {.out = &out, .spools_lines = tally->case_records.count > MANY_CASES};
    json_stream_open(&stream, NULL, '{');
    json_stream_members(&stream, record_value(scratch, &summary_type, summary_of(scratch, tally)));
    json_stream_spool(&stream, "fuzzCases", &tally->case_records);
    json_stream_close(&stream, '}');
    if (!output_close(&out, error))
        return false;
    path_make_private(out.path);
    return true;
}

void archive_keep_attempt(Arena *scratch, const char *directory, int attempt) {
    rename(path_join(scratch, directory, ARCHIVE_FILE),
           text_format(scratch, "%s/attempt-%02d.json", directory, attempt));
    unlink(path_join(scratch, directory, SUMMARY_FILE));
}
