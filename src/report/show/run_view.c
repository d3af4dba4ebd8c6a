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

static Value *row_of(Arena *arena, const Tally *tally, const Event *event) {
    const Value *step = event->data, *response = value_get(step, "response");
    NameList outputs = {0};
    VALUE_EACH_MEMBER (output, value_get(step, "outputs"))
        LIST_PUSH(arena, &outputs, string_to_text(arena, output->key));
    names_sort(&outputs);
    Value *row = value_object(arena);
    value_add_integer(arena, row, "index", (int64_t)event->position);
    value_add(arena, row, "step_id", step_id(step));
    value_add(arena, row, "node", value_get(step, "node"));
    field_carry(arena, row, "status", response, "status");
    field_carry(arena, row, "grpc_code", response, "grpcCode");
    value_add(arena, row, "passed", value_boolean(event->passed));
    value_add_integer(arena, row, "duration_ms", step_milliseconds(step));
    field_add_count(arena, row, "requests", (int64_t)value_count(value_get(step, "iterations")));
    value_add(arena, row, "outputs", outputs.count > 0 ? value_names(arena, &outputs) : NULL);
    value_add_flag(arena, row, "verification", event->section == SECTION_VERIFICATION);
    field_carry(arena, row, "cleanup_for", step, "cleanupFor");
    value_add_flag(arena, row, "fuzzing", tally_is_from_fuzzing(tally, event));
    field_carry(arena, row, "finding", value_get(step, "fuzz"), "finding");
    return row;
}

static void gather(void *state, const Event *event) {
    Overview *overview = state;
    arena_reset(overview->scratch);
    if (event->kind == EVENT_CLEANUP_SKIPPED) {
        Arena *scratch = overview->scratch;
        spool_add_value(&overview->skips, keys_to_snake_case(scratch, event->data));
        spool_add(&overview->skip_lines,
                  string_format(scratch, "%s  %s", field_text(scratch, event->data, "node"),
                                skip_text(scratch, event->data)));
    }
    if (event->kind != EVENT_STEP_FINISHED)
        return;
    overview->fuzz_rows += event->section == SECTION_FUZZ;
    spool_add_value(event->section == SECTION_CLEANUP ? &overview->cleanup : &overview->steps,
                    row_of(overview->scratch, overview->tally, event));
    const Value *fuzz = value_get(event->data, "fuzz");
    if (field_string(fuzz, "finding").length > 0)
        spool_add_value(event->passed ? &overview->findings : &overview->failing, fuzz);
}

static NameList other_attempts(Arena *arena, const Archive *run) {
    NameList names = {0}, attempts = {0};
    Error ignored = {.arena = arena};
    directory_list(arena, run->directory, &names, &ignored);
    LIST_EACH (const char *, name, &names)
        if (string_starts_with(string_of(*name), STRING("attempt-")) &&
            !text_equal(*name, path_base(run->file)))
            LIST_PUSH(arena, &attempts, string_printable(arena, string_of(*name)));
    return attempts;
}

static const char *run_name(Arena *arena, const Archive *run) {
    const char *name =
        run->batch_name ? text_format(arena, "%s/%s", run->batch_name, run->name) : run->name;
    return string_printable(arena, string_of(name));
}

static Value *heading_json(const View *view, const Tally *tally) {
    Arena *arena = view->arena;
    const Value *summary = tally_summary(arena, tally);
    NameList attempts = other_attempts(arena, view->archive);
    Value *json = value_object(arena);
    value_add_text(arena, json, "run", run_name(arena, view->archive));
    value_add_text(arena, json, "archive_path", view->archive->shown_path);
    field_carry(arena, json, "plan", summary, value_get(summary, "planName") ? "planName" : "name");
    value_add(arena, json, "outcome", value_get(summary, "outcome"));
    field_carry(arena, json, "error", tally_result(tally), "error");
    value_add(arena, json, "duration_ms", value_get(summary, "durationMs"));
    field_carry(arena, json, "attempt", summary, "attempt");
    field_carry(arena, json, "total_attempts", summary, "totalAttempts");
    if (attempts.count > 0)
        value_add(arena, json, "other_attempts", value_names(arena, &attempts));
    value_add(arena, json, "oas", keys_to_snake_case(arena, value_get(summary, "oas")));
    field_carry(arena, json, "seed", summary, "seed");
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
    Value *rest = value_object(arena);
    field_carry(arena, rest, "known_issues", tally->ending, "knownIssues");
    field_carry(arena, rest, "known_issues_resolved", tally->ending, "knownIssuesResolved");
    field_carry(arena, rest, "ended_early", tally_result(tally), "endedEarly");
    json_stream_members(stream, rest);
    json_stream_close(stream, '}');
}

const char *spec_summary_text(Arena *arena, const Value *summary) {
    size_t requests = (size_t)field_integer(summary, "validated_requests");
    size_t responses = (size_t)field_integer(summary, "validated_responses");
    size_t violations = (size_t)field_integer(summary, "violations");
    return text_format(arena, "%s, %zu request%s and %zu response%s validated, %zu violation%s",
                       field_text(arena, summary, "mode"), requests, text_plural(requests),
                       responses, text_plural(responses), violations, text_plural(violations));
}

static void add_heading(const View *view, const Tally *tally) {
    Arena *arena = view->arena;
    Printout *text = view->text;
    const Value *facts = heading_json(view, tally);
    buffer_format(&text->lines, "%s  ", field_text(arena, facts, "run"));
    printout_outcome(text, tally_outcome(tally));
    printout_line(text, "  %s", milliseconds_text(arena, field_integer(facts, "duration_ms")));
    if (value_get(facts, "plan"))
        printout_line(text, "plan: %s",
                      string_printable(arena, string_trim(field_string(facts, "plan"))));
    printout_line(text, "archive: %s", field_text(arena, facts, "archive_path"));
    NameList attempts = other_attempts(arena, view->archive);
    if (attempts.count > 0)
        printout_line(
            text, "attempt: %s of %s; the others are %s", field_text(arena, facts, "attempt"),
            field_text(arena, facts, "total_attempts"), names_join(arena, &attempts, ", "));
    if (value_get(facts, "oas"))
        printout_line(text, "oas: %s", spec_summary_text(arena, value_get(facts, "oas")));
    if (value_get(facts, "seed"))
        printout_line(text, "seed: %s", field_text(arena, facts, "seed"));
    if (tally->cases > 0)
        printout_line(text, "Fuzz: %s", fuzz_counts_text(arena, tally));
    conclusions_add_findings(text, tally);
    if (value_get(facts, "error"))
        printout_line(text, "error: %s", field_text(arena, facts, "error"));
}

typedef enum { ROWS_STEPS, ROWS_VERIFICATION, ROWS_CLEANUP } RowGroup;

static bool is_routine_fuzzing(const Value *row) {
    return field_flag(row, "fuzzing") && field_flag(row, "passed");
}

static const char *last_cell(Arena *arena, const Value *row) {
    if (value_get(row, "cleanup_for"))
        return text_format(arena, "for %s", field_text(arena, row, "cleanup_for"));
    if (value_get(row, "finding"))
        return field_text(arena, row, "finding");
    NameList names = {0};
    VALUE_EACH_ITEM (name, value_get(row, "outputs"))
        LIST_PUSH(arena, &names, string_printable(arena, value_as_string(name)));
    return column_shorten(arena, names_join(arena, &names, ", "), OUTPUTS_WIDTH);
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
        const Value *row = json_parse(scratch, line, NULL);
        if (field_flag(row, "verification") != (group == ROWS_VERIFICATION))
            continue;
        if (overview->fuzz_rows > FUZZ_ROWS_SHOWN && is_routine_fuzzing(row)) {
            left_out++;
            continue;
        }
        const char *status =
            field_text(scratch, row, value_get(row, "grpc_code") ? "grpc_code" : "status");
        const char *cells[] = {field_text(scratch, row, "index"),
                               field_text(scratch, row, "step_id"),
                               field_text(scratch, row, "node"),
                               *status ? status : "-",
                               field_flag(row, "passed") ? "pass" : "FAIL",
                               milliseconds_text(scratch, field_integer(row, "duration_ms")),
                               last_cell(scratch, row)};
        if (!text) {
            table_widen(table, cells);
            continue;
        }
        if (shown++ == 0 && title)
            buffer_format(&text->lines, "\n%s\n", title);
        table_print_row(text, table, cells, !field_flag(row, "passed"));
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
    if (value_count(value_get(overview->tally->ending, "knownIssues")) +
        value_count(value_get(overview->tally->ending, "knownIssuesResolved")))
        buffer_add_byte(&text->lines, '\n');
    conclusions_add_known_issues(text, overview->tally);
    if (field_flag(overview->tally->ending, "unfinished"))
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
