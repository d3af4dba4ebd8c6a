/* A batch: its totals, a row for each run, and how cleanup went across the runs. */
#include "report/archive/reader.h"
#include "report/batch_document.h"
#include "report/show/views.h"

#define ERROR_WIDTH 100

typedef struct {
    const char *node;
    int64_t ran, failed, released, not_needed;
} CleanupCounts;

typedef struct {
    const char *run, *step, *node, *cleanup_for, *error;
    int64_t status;
} CleanupFailure;

/* clang-format off */
static const RecordType counts_type = RECORD_TYPE(CleanupCounts,
    KEY(CleanupCounts, node, "node", ALWAYS),
    KEY(CleanupCounts, ran, "ran", ALWAYS),
    KEY(CleanupCounts, failed, "failed", ALWAYS),
    KEY(CleanupCounts, released, "skipped_released", ALWAYS),
    KEY(CleanupCounts, not_needed, "skipped_when", ALWAYS));

static const RecordType failure_type = RECORD_TYPE(CleanupFailure,
    KEY(CleanupFailure, run, "run", 0),
    KEY(CleanupFailure, step, "step", 0),
    KEY(CleanupFailure, node, "node", 0),
    KEY(CleanupFailure, cleanup_for, "cleanup_for", 0),
    KEY(CleanupFailure, status, "status", 0),
    KEY(CleanupFailure, error, "error", 0));

static const RecordType row_type = RECORD_TYPE(BatchRun,
    KEY(BatchRun, run_id, "run", 0),
    KEY(BatchRun, plan_name, "plan", ALWAYS),
    KEY(BatchRun, layers, "layers", 0),
    KEY(BatchRun, outcome, "outcome", 0),
    KEY(BatchRun, step_count, "steps", ALWAYS),
    KEY(BatchRun, passed_count, "passed", ALWAYS),
    KEY(BatchRun, failed_count, "failed", ALWAYS),
    KEY(BatchRun, duration_ms, "duration_ms", ALWAYS),
    KEY(BatchRun, skipped, "skipped", 0),
    KEY(BatchRun, duplicate_of, "duplicate_of", 0),
    KEY(BatchRun, error, "error", 0));
/* clang-format on */

typedef struct {
    Arena *arena;
    const char *run_id; /* of the run being read */
    LIST(CleanupCounts) cleanup;
    LIST(CleanupFailure) failures;
    SpecCounts spec;
} Totals;

static CleanupCounts *counts_of(Totals *totals, const char *node) {
    LIST_EACH (CleanupCounts, counts, &totals->cleanup)
        if (text_equal(counts->node, node))
            return counts;
    LIST_PUSH(totals->arena, &totals->cleanup,
              (CleanupCounts){.node = text_copy(totals->arena, node)});
    return &totals->cleanup.items[totals->cleanup.count - 1];
}

static void count_cleanup(void *state, const Event *event) {
    Totals *totals = state;
    const StepRecord *step = event->step;
    if (event->skip && text_equal(event->skip->reason, "released"))
        counts_of(totals, event->skip->node)->released++;
    else if (event->skip)
        counts_of(totals, event->skip->node)->not_needed++;
    if (!step || event->section != SECTION_CLEANUP)
        return;
    counts_of(totals, step->node)->ran += step_times(step);
    if (event->passed)
        return;
    counts_of(totals, step->node)->failed += step_times(step);
    CleanupFailure failure = {.run = totals->run_id,
                              .step = step_id(step),
                              .node = step->node,
                              .cleanup_for = step->cleanup_for,
                              .error = step->error,
                              .status = step_status(step)};
    LIST_PUSH(totals->arena, &totals->failures,
              *(CleanupFailure *)record_copy(totals->arena, &failure_type, &failure));
}

/* Adds the run's failing findings to `findings`. */
static bool read_run(const View *view, Totals *totals, const BatchRun *entry, Printout *findings) {
    Archive run;
    if (!archive_batch_run(view->arena, view->archive, entry, &run))
        return true;
    Arena *scratch = arena_create();
    Tally *tally = tally_create(scratch);
    totals->run_id = entry->run_id;
    bool read = archive_tally(&run, tally, &(Reporter){count_cleanup, totals}, view->error);
    if (tally->spec.mode) {
        totals->spec.mode = text_copy(view->arena, tally->spec.mode);
        totals->spec.runs++;
        totals->spec.requests += tally->spec.requests;
        totals->spec.responses += tally->spec.responses;
        totals->spec.violations += tally->spec.violations;
    }
    if (tally->failing_cases > 0) {
        printout_line(findings, "\n%s: %s", batch_run_name(scratch, entry),
                      fuzz_counts_text(scratch, tally));
        conclusions_add_failing_findings(findings, tally);
    }
    arena_destroy(scratch);
    return read;
}

static const char *shown_path(const Archive *batch) {
    return text_equal(batch->shown_path, batch->file) ? batch->directory : batch->shown_path;
}

static Value *batch_json(const View *view, const BatchDocument *document, const Totals *totals) {
    Arena *arena = view->arena;
    const BatchResult *result = &document->result;
    Value *json = value_object(arena), *rows = record_list_value(arena, &row_type, &document->runs);
    value_add_text(arena, json, "batch", view->archive->name);
    value_add_text(arena, json, "path", shown_path(view->archive));
    value_add_text(arena, json, "outcome", result->outcome);
    value_add_text(arena, json, "error", result->error);
    value_add_integer(arena, json, "duration_ms", result->duration_ms);
    value_add_integer(arena, json, "total_runs", result->total);
    value_add_integer(arena, json, "passed_runs", result->passed);
    value_add_integer(arena, json, "failed_runs", result->failed);
    value_add_integer(arena, json, "error_runs", result->erred);
    value_add_count(arena, json, "inconclusive_runs", result->inconclusive);
    value_add_count(arena, json, "aborted_runs", result->aborted);
    value_add_count(arena, json, "skipped_runs", result->skipped);
    if (totals->spec.mode)
        value_add(arena, json, "oas", record_snake_case(arena, &spec_counts_type, &totals->spec));
    value_add(arena, json, "runs", rows ? rows : value_array(arena));
    value_add(arena, json, "cleanup", record_list_value(arena, &counts_type, &totals->cleanup));
    value_add(arena, json, "cleanup_failures",
              record_list_value(arena, &failure_type, &totals->failures));
    return json;
}

static const char *count_text(Arena *arena, int64_t count) {
    return text_format(arena, "%d", (int)count);
}

static void add_runs(Printout *text, const BatchRuns *runs) {
    Arena *arena = text->lines.arena;
    Table table = {.alignment = "rlllrrl"};
    table_add(arena, &table, (const char *[]){"#", "RUN", "PLAN", "OUTCOME", "STEPS", "TIME", ""});
    LIST_EACH (const BatchRun, run, runs) {
        const char *cells[] = {
            text_format(arena, "%zu", table.rows.count),
            run->run_id ? text_printable(arena, run->run_id) : "-",
            batch_run_name(arena, run),
            string_upper(arena, string_of(text_printable(arena, run->outcome))).bytes,
            text_format(arena, "%d/%d", (int)run->passed_count, (int)run->step_count),
            milliseconds_text(arena, run->duration_ms),
            run->duplicate_of
                ? text_format(arena, "duplicate of %s", text_printable(arena, run->duplicate_of))
                : column_shorten(arena, text_printable(arena, run->error), ERROR_WIDTH)};
        table_add(arena, &table, cells);
    }
    buffer_add_byte(&text->lines, '\n');
    table_print(text, &table);
}

static void add_cleanup(Printout *text, const Totals *totals) {
    Arena *arena = text->lines.arena;
    if (totals->cleanup.count == 0)
        return;
    Table table = {.alignment = "lrrrr"};
    table_add(arena, &table, (const char *[]){"NODE", "RAN", "FAILED", "RELEASED", "WHEN FALSE"});
    LIST_EACH (const CleanupCounts, counts, &totals->cleanup)
        table_add(
            arena, &table,
            (const char *[]){text_printable(arena, counts->node), count_text(arena, counts->ran),
                             count_text(arena, counts->failed), count_text(arena, counts->released),
                             count_text(arena, counts->not_needed)});
    buffer_add_text(&text->lines, "\ncleanup:\n");
    table_print(text, &table);
    if (totals->failures.count > 0)
        buffer_add_text(&text->lines, "\ncleanup failures:\n");
    LIST_EACH (const CleanupFailure, failure, &totals->failures)
        printout_line(text, "%s  %s: %s", text_printable(arena, failure->run),
                      text_printable(arena, failure->step),
                      failure->error ? text_printable(arena, failure->error)
                                     : text_format(arena, "status %d", (int)failure->status));
}

static void add_text(const View *view, const BatchDocument *document, const Totals *totals) {
    Arena *arena = view->arena;
    Printout *text = view->text;
    const BatchResult *result = &document->result;
    buffer_format(&text->lines, "%s  ", text_printable(arena, view->archive->name));
    printout_outcome(text, outcome_find(result->outcome));
    printout_line(text, "  %s", milliseconds_text(arena, result->duration_ms));
    printout_line(text, "runs: %s", batch_totals_text(arena, result));
    printout_line(text, "archive: %s", text_printable(arena, shown_path(view->archive)));
    if (totals->spec.mode)
        printout_line(text, "oas: %s", spec_summary_text(arena, &totals->spec));
    if (result->error)
        printout_line(text, "error: %s", text_printable(arena, result->error));
    text->indent = 2;
    add_runs(text, &document->runs);
    add_cleanup(text, totals);
}

bool view_batch(const View *view) {
    Arena *arena = view->arena;
    const BatchDocument *document = archive_read_batch(arena, view->archive, view->error);
    if (!document)
        return false;
    Totals totals = {.arena = arena};
    Printout findings = {view->text->terminal, {.arena = arena}, .holds_all = true};
    LIST_EACH (const BatchRun, entry, &document->runs)
        if (!read_run(view, &totals, entry, &findings))
            return false;
    if (view->options->json) {
        json_stream_value(view->json, NULL, batch_json(view, document, &totals));
        return true;
    }
    add_text(view, document, &totals);
    buffer_add(&view->text->lines, buffer_string(&findings.lines));
    return true;
}
