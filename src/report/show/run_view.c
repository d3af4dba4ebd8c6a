/* A run: its conclusions, then a row for each step. One pass over the archive gathers both. */
#include "base/file.h"
#include "data/json.h"
#include "report/archive/reader.h"
#include "report/run_json.h"
#include "report/show/views.h"

/* Past this many cases and copies, the table keeps only those that failed. */
#define FUZZ_ROWS_SHOWN 500
#define OUTPUTS_WIDTH 60

typedef struct {
    Arena *arena, *scratch;
    Tally *tally;
    Spool steps, cleanup;    /* the rows, as --json has them */
    Spool failing, findings; /* the fuzz records that have a finding */
    Spool skips, skip_lines;
    size_t fuzz_rows;
} Overview;

typedef struct {
    int64_t index, status, duration_ms, requests, times;
    const char *step_id, *node, *grpc_code, *cleanup_for, *finding;
    NameList outputs;
    bool passed, verification, fuzzing;
} Row;

/* clang-format off */
static const RecordType row_type = RECORD_TYPE(Row,
    KEY(Row, index, "index", ALWAYS),
    KEY(Row, step_id, "step_id", 0),
    KEY(Row, node, "node", 0),
    KEY(Row, status, "status", 0),
    KEY(Row, grpc_code, "grpc_code", 0),
    KEY(Row, passed, "passed", ALWAYS),
    KEY(Row, duration_ms, "duration_ms", ALWAYS),
    KEY(Row, requests, "requests", 0),
    KEY(Row, times, "times", 0),
    KEY(Row, outputs, "outputs", 0),
    KEY(Row, verification, "verification", 0),
    KEY(Row, cleanup_for, "cleanup_for", 0),
    KEY(Row, fuzzing, "fuzzing", 0),
    KEY(Row, finding, "finding", 0));
/* clang-format on */

static Row row_of(Arena *arena, const Tally *tally, const Event *event) {
    const StepRecord *step = event->step;
    Row row = {.index = (int64_t)event->position,
               .status = step_status(step),
               .duration_ms = step->duration_ms,
               .requests = (int64_t)step->iterations.count,
               .times = step->times,
               .step_id = step_id(step),
               .node = step->node,
               .grpc_code = message_or_empty(step->response)->grpc_code,
               .cleanup_for = step->cleanup_for,
               .finding = step_case(step)->finding,
               .passed = event->passed,
               .verification = event->section == SECTION_VERIFICATION,
               .fuzzing = tally_is_from_fuzzing(tally, event)};
    VALUE_EACH_MEMBER (output, step->outputs)
        LIST_PUSH(arena, &row.outputs, string_to_text(arena, output->key));
    names_sort(&row.outputs);
    return row;
}

static void gather(void *state, const Event *event) {
    Overview *overview = state;
    arena_reset(overview->scratch);
    if (event->kind == EVENT_CLEANUP_SKIPPED) {
        Arena *scratch = overview->scratch;
        spool_add_value(&overview->skips,
                        record_snake_case(scratch, &skip_record_type, event->skip));
        spool_add(&overview->skip_lines,
                  string_format(scratch, "%s  %s", text_printable(scratch, event->skip->node),
                                skip_text(scratch, event->skip)));
    }
    if (event->kind != EVENT_STEP_FINISHED)
        return;
    overview->fuzz_rows += event->section == SECTION_FUZZ;
    Row row = row_of(overview->scratch, overview->tally, event);
    spool_add_record(event->section == SECTION_CLEANUP ? &overview->cleanup : &overview->steps,
                     &row_type, &row);
    if (row.finding)
        spool_add_record(event->passed ? &overview->findings : &overview->failing,
                         &fuzz_record_type, event->step->fuzz);
}

static NameList other_attempts(Arena *arena, const Archive *run) {
    NameList names = {0}, attempts = {0};
    Error ignored = {.arena = arena};
    directory_list(arena, run->directory, &names, &ignored);
    LIST_EACH (const char *, name, &names)
        if (string_starts_with(string_of(*name), STRING("attempt-")) &&
            !text_equal(*name, path_base(run->file)))
            LIST_PUSH(arena, &attempts, text_printable(arena, *name));
    return attempts;
}

static const char *run_name(Arena *arena, const Archive *run) {
    const char *name =
        run->batch_name ? text_format(arena, "%s/%s", run->batch_name, run->name) : run->name;
    return text_printable(arena, name);
}

static String plan_of(const Summary *summary) {
    return summary->plan_name.length > 0 ? summary->plan_name : string_of(summary->name);
}

static Value *heading_json(const View *view, const Tally *tally) {
    Arena *arena = view->arena;
    const Summary *summary = summary_of(arena, tally);
    NameList attempts = other_attempts(arena, view->archive);
    Value *json = value_object(arena);
    value_add_text(arena, json, "run", run_name(arena, view->archive));
    value_add_text(arena, json, "archive_path", view->archive->shown_path);
    value_add_string(arena, json, "plan", plan_of(summary));
    value_add_text(arena, json, "outcome", summary->outcome);
    value_add_text(arena, json, "error", tally->ending.result.error);
    value_add_integer(arena, json, "duration_ms", summary->duration_ms);
    value_add_count(arena, json, "attempt", summary->attempt);
    value_add_count(arena, json, "total_attempts", summary->total_attempts);
    value_add_names(arena, json, "other_attempts", &attempts);
    if (summary->oas.mode)
        value_add(arena, json, "oas", record_snake_case(arena, &spec_counts_type, &summary->oas));
    value_add(arena, json, "seed", summary->seed);
    run_json_add_fuzzing(arena, json, tally);
    return json;
}

static void add_json(const View *view, const Overview *overview) {
    Arena *arena = view->arena;
    JsonStream *stream = view->json;
    const Tally *tally = overview->tally;
    json_stream_open(stream, NULL, '{');
    json_stream_members(stream, heading_json(view, tally));
    if (tally->cases_with_finding > 0) {
        json_stream_open(stream, "fuzz_findings", '[');
        json_stream_spool_items(stream, &overview->failing);
        json_stream_spool_items(stream, &overview->findings);
        json_stream_close(stream, ']');
    }
    json_stream_open(stream, "steps", '[');
    json_stream_spool_items(stream, &overview->steps);
    json_stream_close(stream, ']');
    json_stream_spool(stream, "cleanup", &overview->cleanup);
    json_stream_spool(stream, "cleanup_skipped", &overview->skips);
    const RunEnding *ending = &tally->ending;
    json_stream_value(stream, "known_issues",
                      record_list_value(arena, &issue_record_type, &ending->known_issues));
    json_stream_value(stream, "known_issues_resolved",
                      record_list_value(arena, &issue_record_type, &ending->known_issues_resolved));
    json_stream_value(stream, "ended_early",
                      ending->result.ended_early ? value_boolean(true) : NULL);
    json_stream_close(stream, '}');
}

const char *spec_summary_text(Arena *arena, const SpecCounts *counts) {
    size_t requests = (size_t)counts->requests, responses = (size_t)counts->responses;
    size_t violations = (size_t)counts->violations;
    return text_format(arena, "%s, %zu request%s and %zu response%s validated, %zu violation%s",
                       text_printable(arena, counts->mode), requests, text_plural(requests),
                       responses, text_plural(responses), violations, text_plural(violations));
}

static void add_heading(const View *view, const Tally *tally) {
    Arena *arena = view->arena;
    Printout *text = view->text;
    const Summary *summary = summary_of(arena, tally);
    buffer_format(&text->lines, "%s  ", run_name(arena, view->archive));
    printout_outcome(text, tally_outcome(tally));
    printout_line(text, "  %s", milliseconds_text(arena, summary->duration_ms));
    if (plan_of(summary).length > 0)
        printout_line(text, "plan: %s", string_printable(arena, string_trim(plan_of(summary))));
    printout_line(text, "archive: %s", text_printable(arena, view->archive->shown_path));
    NameList attempts = other_attempts(arena, view->archive);
    if (attempts.count > 0)
        printout_line(text, "attempt: %d of %d; the others are %s", (int)summary->attempt,
                      (int)summary->total_attempts, names_join(arena, &attempts, ", "));
    if (summary->oas.mode)
        printout_line(text, "oas: %s", spec_summary_text(arena, &summary->oas));
    if (summary->seed)
        printout_line(text, "seed: %s", value_printable(arena, summary->seed));
    if (tally->cases > 0)
        printout_line(text, "Fuzz: %s", fuzz_counts_text(arena, tally));
    conclusions_add_findings(text, tally);
    if (tally->ending.result.error)
        printout_line(text, "error: %s", text_printable(arena, tally->ending.result.error));
}

typedef enum { ROWS_STEPS, ROWS_VERIFICATION, ROWS_CLEANUP } RowGroup;

static const char *last_cell(Arena *arena, const Row *row) {
    if (row->cleanup_for)
        return text_format(arena, "for %s", text_printable(arena, row->cleanup_for));
    if (row->finding)
        return text_printable(arena, row->finding);
    return column_shorten(arena, text_printable(arena, names_join(arena, &row->outputs, ", ")),
                          OUTPUTS_WIDTH);
}

/* Prints the group's rows, after `title` if there are any; or without `text`, only widens the
 * columns to fit them. Returns how many were left out. */
static size_t add_rows(Printout *text, Table *table, const Overview *overview, RowGroup group,
                       const char *title) {
    Arena *scratch = overview->scratch;
    SpoolCursor cursor =
        spool_read(overview->arena, group == ROWS_CLEANUP ? &overview->cleanup : &overview->steps);
    size_t shown = 0, left_out = 0;
    for (String line; spool_next(&cursor, &line); arena_reset(scratch)) {
        const Row *row = record_read(scratch, &row_type, json_parse(scratch, line, NULL));
        if (row->verification != (group == ROWS_VERIFICATION))
            continue;
        if (overview->fuzz_rows > FUZZ_ROWS_SHOWN && row->fuzzing && row->passed) {
            left_out += row->times > 1 ? (size_t)row->times : 1;
            continue;
        }
        const char *status = row->grpc_code ? text_printable(scratch, row->grpc_code)
                             : row->status  ? text_format(scratch, "%d", (int)row->status)
                                            : "-";
        const char *cells[] = {text_format(scratch, "%d", (int)row->index),
                               step_with_repeats(scratch, row->step_id, row->times),
                               text_printable(scratch, row->node),
                               status,
                               row->passed ? "pass" : "FAIL",
                               milliseconds_text(scratch, row->duration_ms),
                               last_cell(scratch, row)};
        if (!text) {
            table_widen(table, cells);
            continue;
        }
        if (shown++ == 0 && title)
            buffer_format(&text->lines, "\n%s\n", title);
        table_print_row(text, table, cells, !row->passed);
    }
    return left_out;
}

static void add_skips(Printout *text, const Spool *skips) {
    SpoolCursor cursor = spool_read(text->lines.arena, skips);
    if (skips->count > 0)
        buffer_add_text(&text->lines, "\ncleanup skipped:\n");
    for (String line; spool_next(&cursor, &line);)
        printout_line(text, "%.*s", (int)line.length, line.bytes);
}

static void add_text(const View *view, const Overview *overview) {
    static const char *const headings[] = {"#",      "STEP", "NODE",   "STATUS",
                                           "RESULT", "TIME", "OUTPUTS"};
    static const char *const titles[] = {NULL, "verification:", "cleanup:"};
    Printout *text = view->text;
    add_heading(view, overview->tally);
    Table table = {.alignment = "rllrlrl"};
    table_widen(&table, headings);
    for (RowGroup group = ROWS_STEPS; group <= ROWS_CLEANUP; group++)
        add_rows(NULL, &table, overview, group, NULL);

    buffer_add_byte(&text->lines, '\n');
    text->indent = 2;
    table_print_row(text, &table, headings, false);
    size_t left_out = 0;
    for (RowGroup group = ROWS_STEPS; group <= ROWS_CLEANUP; group++)
        left_out += add_rows(text, &table, overview, group, titles[group]);
    add_skips(text, &overview->skip_lines);
    text->indent = 0;
    if (left_out > 0)
        printout_line(text,
                      "\n%zu cases, setup copies and cleanups that did not fail are left out; "
                      "--json lists them.",
                      left_out);
    if (overview->tally->ending.known_issues.count +
        overview->tally->ending.known_issues_resolved.count)
        buffer_add_byte(&text->lines, '\n');
    conclusions_add_known_issues(text, overview->tally);
    if (overview->tally->ending.unfinished)
        printout_line(text, "\nCleanup may not have run. To see the IDs of what the run made, add "
                            "--outputs.");
}

bool view_run(const View *view) {
    Spool empty = {.memory = {.arena = view->arena}};
    Overview overview = {view->arena, arena_create(), tally_create(view->arena)};
    overview.steps = overview.cleanup = overview.failing = overview.findings = empty;
    overview.skips = overview.skip_lines = empty;
    bool read =
        archive_tally(view->archive, overview.tally, &(Reporter){gather, &overview}, view->error);
    if (read && view->options->json)
        add_json(view, &overview);
    else if (read)
        add_text(view, &overview);
    arena_destroy(overview.scratch);
    return read;
}
