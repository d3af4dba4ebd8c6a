/* A batch: its totals, a row for each run, and how cleanup went across the runs. */
#include "base/map.h"
#include "report/archive/reader.h"
#include "report/batch_document.h"
#include "report/show/views.h"

#define ERROR_WIDTH 100

typedef struct {
    int64_t ran, failed, released, not_needed;
} CleanupCounts;

typedef struct {
    Arena *arena;
    const Value *run_id; /* of the run being read */
    Map cleanup;         /* node -> CleanupCounts */
    Value *failures;
    const Value *spec_mode;
    int64_t spec_runs, requests, responses, violations;
} Totals;

static CleanupCounts *counts_of(Totals *totals, const Value *record) {
    Arena *arena = totals->arena;
    String node = field_string(record, "node");
    if (!map_find(&totals->cleanup, node))
        map_put(arena, &totals->cleanup, string_copy(arena, node), ARENA_NEW(arena, CleanupCounts));
    return map_get(&totals->cleanup, node);
}

static void count_cleanup(void *state, const Event *event) {
    Totals *totals = state;
    Arena *arena = totals->arena;
    const Value *record = event->data;
    if (event->kind == EVENT_CLEANUP_SKIPPED) {
        bool released = string_is(field_string(record, "reason"), "released");
        counts_of(totals, record)->released += released;
        counts_of(totals, record)->not_needed += !released;
    }
    if (event->kind != EVENT_STEP_FINISHED || event->section != SECTION_CLEANUP)
        return;
    counts_of(totals, record)->ran++;
    if (event->passed)
        return;
    counts_of(totals, record)->failed++;
    Value *failure = value_object(arena);
    value_add(arena, failure, "run", totals->run_id);
    value_add(arena, failure, "step", step_id(record));
    value_add(arena, failure, "node", value_get(record, "node"));
    field_carry(arena, failure, "cleanup_for", record, "cleanupFor");
    field_add_count(arena, failure, "status", step_status(record));
    field_carry(arena, failure, "error", record, "error");
    value_push(arena, totals->failures, value_copy(arena, failure));
}

/* Adds the run's failing findings to `findings`. */
static bool read_run(const View *view, Totals *totals, const Value *entry, Printout *findings) {
    Archive run;
    if (!archive_batch_run(view->arena, view->archive, entry, &run))
        return true;
    Arena *scratch = arena_create();
    Tally *tally = tally_create(scratch);
    totals->run_id = value_get(entry, "runId");
    bool read = archive_tally(&run, tally, &(Reporter){count_cleanup, totals}, view->error);
    const Value *mode = value_get(tally->metadata, "oasValidation");
    if (!value_is_empty(mode)) {
        totals->spec_mode = value_copy(view->arena, mode);
        totals->spec_runs++;
        totals->requests += tally->validated_requests;
        totals->responses += tally->validated_responses;
        totals->violations += tally->violations;
    }
    if (tally->failing_cases > 0) {
        printout_line(findings, "\n%s: %s", batch_entry_name(scratch, entry),
                      fuzz_counts_text(scratch, tally));
        conclusions_add_failing_findings(findings, tally);
    }
    arena_destroy(scratch);
    return read;
}

static Value *row_json(Arena *arena, const Value *entry) {
    Value *row = value_object(arena);
    field_carry(arena, row, "run", entry, "runId");
    value_add(arena, row, "plan", value_string(arena, field_string(entry, "planName")));
    field_carry(arena, row, "layers", entry, "layers");
    value_add(arena, row, "outcome", value_get(entry, "outcome"));
    value_add_integer(arena, row, "steps", field_integer(entry, "stepCount"));
    value_add_integer(arena, row, "passed", field_integer(entry, "passedCount"));
    value_add_integer(arena, row, "failed", field_integer(entry, "failedCount"));
    value_add_integer(arena, row, "duration_ms", field_integer(entry, "durationMs"));
    field_carry(arena, row, "skipped", entry, "skipped");
    field_carry(arena, row, "duplicate_of", entry, "duplicateOf");
    field_carry(arena, row, "error", entry, "error");
    return row;
}

static Value *spec_json(Arena *arena, const Totals *totals) {
    if (!totals->spec_mode)
        return NULL;
    Value *json = value_object(arena);
    value_add(arena, json, "mode", totals->spec_mode);
    value_add_integer(arena, json, "runs", totals->spec_runs);
    value_add_integer(arena, json, "validated_requests", totals->requests);
    value_add_integer(arena, json, "validated_responses", totals->responses);
    value_add_integer(arena, json, "violations", totals->violations);
    return json;
}

static Value *cleanup_json(Arena *arena, const Totals *totals) {
    Value *list = value_array(arena);
    MAP_EACH (entry, &totals->cleanup) {
        const CleanupCounts *counts = entry->value;
        Value *json = value_object(arena);
        value_add(arena, json, "node", value_string(arena, entry->key));
        value_add_integer(arena, json, "ran", counts->ran);
        value_add_integer(arena, json, "failed", counts->failed);
        value_add_integer(arena, json, "skipped_released", counts->released);
        value_add_integer(arena, json, "skipped_when", counts->not_needed);
        value_push(arena, list, json);
    }
    return list->count > 0 ? list : NULL;
}

static Value *batch_json(const View *view, const Value *document, const Totals *totals) {
    Arena *arena = view->arena;
    const Value *result = value_get(document, "result");
    const Archive *batch = view->archive;
    Value *json = value_object(arena), *rows = value_array(arena);
    VALUE_EACH_ITEM (entry, value_get(document, "runs"))
        value_push(arena, rows, row_json(arena, entry));
    value_add_text(arena, json, "batch", batch->name);
    value_add_text(arena, json, "path",
                   text_equal(batch->shown_path, batch->file) ? batch->directory
                                                              : batch->shown_path);
    value_add(arena, json, "outcome", value_get(result, "outcome"));
    field_carry(arena, json, "error", result, "error");
    value_add_integer(arena, json, "duration_ms", field_integer(result, "totalDurationMs"));
    value_add_integer(arena, json, "total_runs", field_integer(result, "totalRuns"));
    value_add_integer(arena, json, "passed_runs", field_integer(result, "passedRuns"));
    value_add_integer(arena, json, "failed_runs", field_integer(result, "failedRuns"));
    value_add_integer(arena, json, "error_runs", field_integer(result, "errorRuns"));
    field_carry(arena, json, "aborted_runs", result, "abortedRuns");
    field_carry(arena, json, "skipped_runs", result, "skippedRuns");
    value_add(arena, json, "oas", spec_json(arena, totals));
    value_add(arena, json, "runs", rows);
    value_add(arena, json, "cleanup", cleanup_json(arena, totals));
    value_add(arena, json, "cleanup_failures", totals->failures->count ? totals->failures : NULL);
    return json;
}

static void add_runs(Printout *text, const Value *entries) {
    Arena *arena = text->lines.arena;
    Table table = {.alignment = "rlllrrl"};
    table_add(arena, &table, (const char *[]){"#", "RUN", "PLAN", "OUTCOME", "STEPS", "TIME", ""});
    VALUE_EACH_ITEM (entry, entries) {
        const char *id = field_text(arena, entry, "runId");
        const char *duplicate = field_text(arena, entry, "duplicateOf");
        const char *cells[] = {
            text_format(arena, "%zu", table.rows.count),
            *id ? id : "-",
            batch_entry_name(arena, entry),
            string_upper(arena, string_of(field_text(arena, entry, "outcome"))).bytes,
            text_format(arena, "%d/%d", (int)field_integer(entry, "passedCount"),
                        (int)field_integer(entry, "stepCount")),
            milliseconds_text(arena, field_integer(entry, "durationMs")),
            *duplicate ? text_format(arena, "duplicate of %s", duplicate)
                       : column_shorten(arena, field_text(arena, entry, "error"), ERROR_WIDTH)};
        table_add(arena, &table, cells);
    }
    buffer_add_byte(&text->lines, '\n');
    table_print(text, &table);
}

static void add_cleanup(Printout *text, const Value *json) {
    Arena *arena = text->lines.arena;
    Table table = {.alignment = "lrrrr"};
    table_add(arena, &table, (const char *[]){"NODE", "RAN", "FAILED", "RELEASED", "WHEN FALSE"});
    VALUE_EACH_ITEM (row, value_get(json, "cleanup"))
        table_add(arena, &table,
                  (const char *[]){field_text(arena, row, "node"), field_text(arena, row, "ran"),
                                   field_text(arena, row, "failed"),
                                   field_text(arena, row, "skipped_released"),
                                   field_text(arena, row, "skipped_when")});
    if (table.rows.count == 1)
        return;
    buffer_add_text(&text->lines, "\ncleanup:\n");
    table_print(text, &table);
    if (value_get(json, "cleanup_failures"))
        buffer_add_text(&text->lines, "\ncleanup failures:\n");
    VALUE_EACH_ITEM (failure, value_get(json, "cleanup_failures")) {
        bool erred = value_get(failure, "error") != NULL;
        printout_line(text, "%s  %s: %s%s", field_text(arena, failure, "run"),
                      field_text(arena, failure, "step"), erred ? "" : "status ",
                      field_text(arena, failure, erred ? "error" : "status"));
    }
}

static void add_text(Printout *text, const Value *document, const Value *json) {
    Arena *arena = text->lines.arena;
    Outcome outcome = OUTCOME_ERROR;
    outcome_parse(field_string(json, "outcome"), &outcome);
    buffer_format(&text->lines, "%s  ", field_text(arena, json, "batch"));
    printout_outcome(text, outcome);
    printout_line(text, "  %s", milliseconds_text(arena, field_integer(json, "duration_ms")));
    printout_line(text, "runs: %s", batch_totals_text(arena, value_get(document, "result")));
    printout_line(text, "archive: %s", field_text(arena, json, "path"));
    if (value_get(json, "oas"))
        printout_line(text, "oas: %s", spec_summary_text(arena, value_get(json, "oas")));
    if (value_get(json, "error"))
        printout_line(text, "error: %s", field_text(arena, json, "error"));
    text->indent = 2;
    add_runs(text, value_get(document, "runs"));
    add_cleanup(text, json);
}

bool view_batch(const View *view) {
    Arena *arena = view->arena;
    const Value *document = archive_read_batch(arena, view->archive, view->error);
    if (!document)
        return false;
    Totals totals = {.arena = arena, .failures = value_array(arena)};
    Printout findings = {view->text->terminal, {.arena = arena}, .holds_all = true};
    VALUE_EACH_ITEM (entry, value_get(document, "runs"))
        if (!read_run(view, &totals, entry, &findings))
            return false;
    const Value *json = batch_json(view, document, &totals);
    if (view->options->json) {
        json_stream_value(view->json, NULL, json);
        return true;
    }
    add_text(view->text, document, json);
    buffer_add(&view->text->lines, buffer_string(&findings.lines));
    return true;
}
