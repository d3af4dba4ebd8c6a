#include "report/run_json.h"
#include "report/summary.h"

RunJson *run_json_create(Arena *arena) {
    RunJson *json = ARENA_NEW(arena, RunJson);
    json->steps = json->cleanup = json->skips = (Spool){.memory = {.arena = arena}};
    return json;
}

static void add_assertions(Arena *arena, Value *json, const StepRecord *step) {
    int64_t passed = 0;
    LIST_EACH (const AssertionRecord, result, &step->validation.results)
        passed += result->passed;
    StringList failures = step_failed_assertions(arena, step);
    value_add_integer(arena, json, "assertions_passed", passed);
    value_add_integer(arena, json, "assertions_failed", (int64_t)failures.count);
    if (failures.count == 0)
        return;
    Value *lines = value_array(arena);
    LIST_EACH (const String, failure, &failures)
        value_push(arena, lines, value_string(arena, *failure));
    value_add(arena, json, "failed_assertions", lines);
}

/* Failed assertions have keys of their own. */
static void add_error(Arena *arena, Value *json, const Event *event) {
    String error = event->passed ? string_of(event->step->error) : step_failure(arena, event->step);
    StringList failures = step_failed_assertions(arena, event->step);
    if (error.length > 0 && !(failures.count > 0 && string_equal(error, failures.items[0])))
        value_add(arena, json, "error", value_string(arena, error));
}

static Value *step_json(Arena *arena, const Event *event) {
    const StepRecord *step = event->step;
    Value *json = value_object(arena);
    value_add_text(arena, json, "name", step_id(step));
    value_add_text(arena, json, "node", step->node);
    value_add_integer(arena, json, "status", step_status(step));
    value_add_integer(arena, json, "duration_ms", step->duration_ms);
    value_add(arena, json, "passed", value_boolean(event->passed));
    add_error(arena, json, event);
    value_add_integer(arena, json, "retries", step->retry_count);
    value_add_names(arena, json, "retried_on", &step->retried_on);
    add_assertions(arena, json, step);
    value_add(arena, json, "display_outputs",
              record_list_value(arena, &display_output_type, &step->display_outputs));
    value_add_text(arena, json, "fuzz_setup", step->fuzz_setup);
    value_add_text(arena, json, "cleanup_for", step->cleanup_for);
    value_add_text(arena, json, "when_error", step->when_error);
    value_add_names(arena, json, "warnings", &step->warnings);
    value_add(arena, json, "fuzz", record_snake_case(arena, &fuzz_record_type, step->fuzz));
    value_add(arena, json, "body_error",
              record_snake_case(arena, &body_error_record_type, step->body_error));
    return json;
}

void run_json_add(Arena *scratch, RunJson *json, const Event *event) {
    if (event->kind == EVENT_CLEANUP_SKIPPED)
        spool_add_value(&json->skips, record_snake_case(scratch, &skip_record_type, event->skip));
    else if (event->kind == EVENT_STEP_FINISHED)
        spool_add_value(event->section == SECTION_CLEANUP ? &json->cleanup : &json->steps,
                        step_json(scratch, event));
}

static Value *cause_json(Arena *arena, const CauseRecord *cause) {
    Value *json = value_object(arena);
    value_add_text(arena, json, "id", cause->id);
    value_add_text(arena, json, "operation", cause->operation);
    value_add_text(arena, json, "finding", cause->finding);
    value_add(arena, json, "fails", value_boolean(cause->fails));
    value_add_integer(arena, json, "count", cause->count);
    value_add(arena, json, "confirmed", value_boolean(cause->confirmed));
    value_add(arena, json, "case",
              record_snake_case(arena, &fuzz_record_type, cause->example.fuzz));
    value_add(arena, json, "curl", value_string(arena, string_of(cause->curl)));
    value_add(arena, json, "replay", value_string(arena, string_of(cause->replay)));
    value_add_count(arena, json, "status", step_status(&cause->example));
    value_add_names(arena, json, "operations", &cause->operations);
    value_add(arena, json, "places", record_list_value(arena, &place_record_type, &cause->places));
    value_add(arena, json, "trace", record_value(arena, &trace_record_type, cause->trace));
    value_add_text(arena, json, "note", cause->note);
    value_add_flag(arena, json, "plain", cause->plain);
    value_add_flag(arena, json, "flaky", cause->flaky);
    value_add_flag(arena, json, "known", cause->known);
    return json;
}

void run_json_add_fuzzing(Arena *arena, Value *object, const Tally *tally) {
    const RunEnding *ending = &tally->ending;
    FuzzCounts counts = summary_of(arena, tally)->fuzz;
    counts.warnings = tally->fuzz_warnings;
    if (counts.cases > 0)
        value_add(arena, object, "fuzz", record_value(arena, &fuzz_counts_type, &counts));
    Value *causes = value_array(arena);
    LIST_EACH (const CauseRecord, cause, &tally->causes)
        value_push(arena, causes, cause_json(arena, cause));
    if (causes->count > 0 || tally->is_deep)
        value_add(arena, object, "causes", causes);
    value_add_names(arena, object, "fixed_causes", &ending->fixed_causes);
    value_add_names(arena, object, "leftovers", &ending->leftovers);
    if (ending->counts_cases)
        value_add_integer(arena, object, "cases_tested", ending->cases_tested);
    if (ending->was_watched)
        value_add(arena, object, "left_as_found", value_boolean(ending->left_as_found));
    value_add(arena, object, "harm", record_list_value(arena, &harm_record_type, &ending->harm));
    value_add_names(arena, object, "differences", &ending->differences);
    value_add_names(arena, object, "fuzz_saved", &ending->fuzz_saved);
    value_add_text(arena, object, "fuzz_save_error", ending->fuzz_save_error);
}

static Value *issues_json(Arena *arena, const IssueRecords *issues) {
    IssueRecords shown = {0};
    LIST_EACH (const IssueRecord, issue, issues) {
        LIST_PUSH(arena, &shown, *issue);
        shown.items[shown.count - 1].applied = false;
    }
    return record_list_snake_case(arena, &issue_record_type, &shown);
}

static Value *summary_json(Arena *arena, const Tally *tally) {
    Value *summary = value_object(arena);
    value_add_integer(arena, summary, "total_steps", tally->steps);
    value_add_integer(arena, summary, "passed_steps", tally->passed);
    value_add_integer(arena, summary, "failed_steps", tally->steps - tally->passed);
    value_add_integer(arena, summary, "duration_ms", tally->ending.result.duration_ms);
    value_add_filled(
        arena, summary, "issues",
        record_value(arena, &issue_counts_type, &(IssueCounts){tally->spec.violations}));
    return summary;
}

static Value *closing_keys(Arena *arena, const Tally *tally, const char *archive_path) {
    const RunEnding *ending = &tally->ending;
    Value *keys = value_object(arena);
    value_add(arena, keys, "known_issues", issues_json(arena, &ending->known_issues));
    value_add(arena, keys, "known_issues_resolved",
              issues_json(arena, &ending->known_issues_resolved));
    value_add_flag(arena, keys, "ended_early", tally->ending.result.ended_early);
    value_add(arena, keys, "summary", summary_json(arena, tally));
    value_add_text(arena, keys, "archive_path", archive_path);
    run_json_add_fuzzing(arena, keys, tally);
    value_add(arena, keys, "operations",
              record_value(arena, &coverage_record_type, ending->operations));
    value_add(arena, keys, "seed", tally_deciding_seed(tally));
    if (tally->metadata.attempt > 1) {
        value_add_count(arena, keys, "attempts", tally->metadata.attempt);
        value_add_flag(arena, keys, "retried", true);
    }
    value_add_text(arena, keys, "stopped_at", ending->stopped_at);
    return keys;
}

void run_json_write(Arena *scratch, OutputFile *out, const RunJson *json, const Tally *tally,
                    const char *archive_path, const Value *state) {
    JsonStream stream = {.out = out};
    json_stream_open(&stream, NULL, '{');
    json_stream_value(&stream, "outcome", value_text(scratch, tally->ending.result.outcome));
    json_stream_value(&stream, "error", value_text(scratch, tally->ending.result.error));
    if (json->steps.count == 0)
        json_stream_value(&stream, "steps", value_null());
    json_stream_spool(&stream, "steps", &json->steps);
    json_stream_spool(&stream, "cleanup", &json->cleanup);
    json_stream_spool(&stream, "cleanup_skipped", &json->skips);
    json_stream_members(&stream, closing_keys(scratch, tally, archive_path));
    json_stream_value(&stream, "state", state);
    json_stream_close(&stream, '}');
}
