#include "report/run_json.h"

RunJson *run_json_create(Arena *arena) {
    RunJson *json = ARENA_NEW(arena, RunJson);
    json->steps = json->cleanup = json->skips = (Spool){.memory = {.arena = arena}};
    return json;
}

static String snake_case(Arena *arena, String key) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < key.length; i++) {
        if (ascii_lower(key.bytes[i]) != key.bytes[i])
            buffer_add_byte(&out, '_');
        buffer_add_byte(&out, ascii_lower(key.bytes[i]));
    }
    return buffer_string(&out);
}

Value *keys_to_snake_case(Arena *arena, const Value *value) {
    if (!value)
        return NULL;
    Value *copy = value_is(value, VALUE_ARRAY) ? value_array(arena) : value_object(arena);
    VALUE_EACH_ITEM (item, value)
        value_push(arena, copy, keys_to_snake_case(arena, item));
    VALUE_EACH_MEMBER (member, value)
        value_add_member(arena, copy, snake_case(arena, member->key), member->value);
    return copy;
}

static Value *fuzz_record_json(Arena *arena, const Value *fuzz) {
    Value *json = keys_to_snake_case(arena, fuzz);
    Value *stale = keys_to_snake_case(arena, value_get(fuzz, "stale"));
    if (value_is(stale, VALUE_OBJECT)) {
        value_set(arena, stale, STRING("body_error"),
                  keys_to_snake_case(arena, value_get(stale, "body_error")));
        value_set(arena, json, STRING("stale"), stale);
    }
    return json;
}

static void add_assertions(Arena *arena, Value *json, const Value *step) {
    int64_t passed = 0;
    VALUE_EACH_ITEM (result, value_get(value_get(step, "validation"), "results"))
        passed += field_flag(result, "passed");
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
    String error =
        event->passed ? field_string(event->data, "error") : step_failure(arena, event->data);
    StringList failures = step_failed_assertions(arena, event->data);
    if (error.length > 0 && !(failures.count > 0 && string_equal(error, failures.items[0])))
        value_add(arena, json, "error", value_string(arena, error));
}

static Value *step_json(Arena *arena, const Event *event) {
    const Value *step = event->data;
    Value *json = value_object(arena);
    value_add(arena, json, "name", step_id(step));
    value_add(arena, json, "node", value_get(step, "node"));
    value_add_integer(arena, json, "status", step_status(step));
    value_add_integer(arena, json, "duration_ms", step_milliseconds(step));
    value_add(arena, json, "passed", value_boolean(event->passed));
    add_error(arena, json, event);
    value_add_integer(arena, json, "retries", field_integer(step, "retryCount"));
    field_carry(arena, json, "retried_on", step, "retriedOn");
    add_assertions(arena, json, step);
    field_carry(arena, json, "display_outputs", step, "displayOutputs");
    field_carry(arena, json, "fuzz_setup", step, "fuzzSetup");
    field_carry(arena, json, "cleanup_for", step, "cleanupFor");
    field_carry(arena, json, "when_error", step, "whenError");
    field_carry(arena, json, "warnings", step, "warnings");
    value_add(arena, json, "fuzz", fuzz_record_json(arena, value_get(step, "fuzz")));
    value_add(arena, json, "body_error",
              keys_to_snake_case(arena, value_get(step, "responseBodyError")));
    return json;
}

void run_json_add(Arena *scratch, RunJson *json, const Event *event) {
    if (event->kind == EVENT_CLEANUP_SKIPPED)
        spool_add_value(&json->skips, keys_to_snake_case(scratch, event->data));
    else if (event->kind == EVENT_STEP_FINISHED)
        spool_add_value(event->section == SECTION_CLEANUP ? &json->cleanup : &json->steps,
                        step_json(scratch, event));
}

static Value *causes_json(Arena *arena, const Value *causes) {
    Value *list = value_array(arena);
    VALUE_EACH_ITEM (cause, causes) {
        Value *json = value_object(arena);
        value_add(arena, json, "id", value_get(cause, "id"));
        value_add(arena, json, "operation", value_get(cause, "operation"));
        value_add(arena, json, "finding", value_get(cause, "finding"));
        value_add(arena, json, "fails", value_boolean(field_flag(cause, "fails")));
        value_add_integer(arena, json, "count", field_integer(cause, "count"));
        value_add(arena, json, "confirmed", value_boolean(field_flag(cause, "confirmed")));
        value_add(arena, json, "case", fuzz_record_json(arena, value_get(cause, "case")));
        value_add(arena, json, "curl", value_string(arena, field_string(cause, "curl")));
        value_add(arena, json, "replay", value_string(arena, field_string(cause, "replay")));
        field_add_count(arena, json, "status", step_status(cause));
        static const char *const extras[] = {"operations", "places", "trace", "field", "message",
                                             "note",       "plain",  "flaky", "known"};
        for (size_t i = 0; i < COUNT_OF(extras); i++)
            field_carry(arena, json, extras[i], cause, extras[i]);
        value_push(arena, list, json);
    }
    return list;
}

void run_json_add_fuzzing(Arena *arena, Value *object, const Tally *tally) {
    Value *counts = tally_fuzz_counts(arena, tally);
    if (counts && tally->fuzz_warnings->count > 0)
        value_add(arena, counts, "warnings", tally->fuzz_warnings);
    value_add(arena, object, "fuzz", counts);
    if (tally->causes->count > 0 || tally->is_deep)
        value_add(arena, object, "causes", causes_json(arena, tally->causes));
    field_carry(arena, object, "fixed_causes", tally->ending, "fixedCauses");
    field_carry(arena, object, "leftovers", tally->ending, "leftovers");
    value_add(arena, object, "cases_tested", value_get(tally->ending, "casesTested"));
    value_add(arena, object, "left_as_found", value_get(tally->ending, "leftAsFound"));
    field_carry(arena, object, "harm", tally->ending, "harm");
    field_carry(arena, object, "differences", tally->ending, "differences");
    field_carry(arena, object, "fuzz_saved", tally->ending, "fuzzSaved");
    field_carry(arena, object, "fuzz_save_error", tally->ending, "fuzzSaveError");
}

static Value *issues_json(Arena *arena, const Value *issues) {
    if (value_count(issues) == 0)
        return NULL;
    Value *list = value_array(arena);
    VALUE_EACH_ITEM (issue, issues) {
        Value *json = keys_to_snake_case(arena, issue);
        value_set(arena, json, STRING("applied"), NULL);
        value_push(arena, list, json);
    }
    return list;
}

static Value *summary_json(Arena *arena, const Tally *tally) {
    Value *summary = value_object(arena);
    value_add_integer(arena, summary, "total_steps", tally->steps);
    value_add_integer(arena, summary, "passed_steps", tally->passed);
    value_add_integer(arena, summary, "failed_steps", tally->steps - tally->passed);
    value_add_integer(arena, summary, "duration_ms",
                      field_integer(tally_result(tally), "durationMs"));
    value_add(arena, summary, "issues", tally_issues(arena, tally));
    return summary;
}

static Value *closing_keys(Arena *arena, const Tally *tally, const char *archive_path) {
    const Value *ending = tally->ending;
    Value *keys = value_object(arena);
    value_add(arena, keys, "known_issues", issues_json(arena, value_get(ending, "knownIssues")));
    value_add(arena, keys, "known_issues_resolved",
              issues_json(arena, value_get(ending, "knownIssuesResolved")));
    field_carry(arena, keys, "ended_early", tally_result(tally), "endedEarly");
    value_add(arena, keys, "summary", summary_json(arena, tally));
    value_add_text(arena, keys, "archive_path", archive_path);
    run_json_add_fuzzing(arena, keys, tally);
    value_add(arena, keys, "operations", value_get(ending, "operations"));
    value_add(arena, keys, "seed", tally_deciding_seed(tally));
    if (field_integer(tally->metadata, "attempt") > 1) {
        field_carry(arena, keys, "attempts", tally->metadata, "attempt");
        value_add_flag(arena, keys, "retried", true);
    }
    field_carry(arena, keys, "stopped_at", ending, "stoppedAt");
    return keys;
}

void run_json_write(Arena *scratch, OutputFile *out, const RunJson *json, const Tally *tally,
                    const char *archive_path, const Value *state) {
    JsonStream stream = {.out = out};
    json_stream_open(&stream, NULL, '{');
    json_stream_value(&stream, "outcome", value_get(tally_result(tally), "outcome"));
    json_stream_value(&stream, "error", value_get(tally_result(tally), "error"));
    if (json->steps.count == 0)
        json_stream_value(&stream, "steps", value_null());
    json_stream_spool(&stream, "steps", &json->steps);
    json_stream_spool(&stream, "cleanup", &json->cleanup);
    json_stream_spool(&stream, "cleanup_skipped", &json->skips);
    json_stream_members(&stream, closing_keys(scratch, tally, archive_path));
    json_stream_value(&stream, "state", state);
    json_stream_close(&stream, '}');
}
