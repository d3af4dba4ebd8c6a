#include "report/batch_document.h"

#include "report/step_record.h"
#include "report/tally.h"

Value *batch_entry_of_summary(Arena *arena, const Value *plan_name, const char *run_id,
                              const Value *summary) {
    StepCounts counts = summary_step_counts(summary);
    Value *entry = value_object(arena);
    value_add(arena, entry, "planName", plan_name);
    value_add(arena, entry, "runId", value_string(arena, string_of(run_id)));
    value_add(arena, entry, "outcome", value_get(summary, "outcome"));
    value_add_integer(arena, entry, "stepCount", counts.steps);
    value_add_integer(arena, entry, "passedCount", counts.passed);
    value_add_integer(arena, entry, "failedCount", counts.steps - counts.passed);
    value_add_integer(arena, entry, "durationMs", field_integer(summary, "durationMs"));
    if (field_integer(summary, "attempt") > 1)
        field_carry(arena, entry, "attempts", summary, "attempt");
    field_carry(arena, entry, "layers", summary, "layers");
    field_carry(arena, entry, "issues", summary, "issues");
    field_carry(arena, entry, "seed", summary, "seed");
    return entry;
}

Value *batch_result(Arena *arena, const Value *runs, int64_t milliseconds) {
    int64_t counts[OUTCOME_COUNT] = {0};
    VALUE_EACH_ITEM (entry, runs) {
        Outcome outcome;
        counts[outcome_parse(field_string(entry, "outcome"), &outcome) ? outcome : OUTCOME_ERROR]++;
    }
    Outcome outcome = counts[OUTCOME_ABORTED]        ? OUTCOME_ABORTED
                      : counts[OUTCOME_ERROR]        ? OUTCOME_ERROR
                      : counts[OUTCOME_FAILED]       ? OUTCOME_FAILED
                      : counts[OUTCOME_INCONCLUSIVE] ? OUTCOME_INCONCLUSIVE
                                                     : OUTCOME_PASSED;
    Value *result = value_object(arena);
    value_add_text(arena, result, "outcome", outcome_name(outcome));
    value_add_integer(arena, result, "totalRuns", (int64_t)value_count(runs));
    value_add_integer(arena, result, "passedRuns",
                      counts[OUTCOME_PASSED] + counts[OUTCOME_STOPPED]);
    value_add_integer(arena, result, "failedRuns", counts[OUTCOME_FAILED]);
    value_add_integer(arena, result, "errorRuns", counts[OUTCOME_ERROR]);
    field_add_count(arena, result, "inconclusiveRuns", counts[OUTCOME_INCONCLUSIVE]);
    field_add_count(arena, result, "abortedRuns", counts[OUTCOME_ABORTED]);
    field_add_count(arena, result, "skippedRuns", counts[OUTCOME_SKIPPED]);
    value_add_integer(arena, result, "totalDurationMs", milliseconds);
    return result;
}

const char *batch_entry_name(Arena *arena, const Value *entry) {
    const char *plan = field_text(arena, entry, "planName");
    const char *permutation = field_text(arena, entry, "permutation");
    return *permutation ? text_format(arena, "%s [%s]", plan, permutation) : plan;
}

const char *batch_totals_text(Arena *arena, const Value *result) {
    static const char *const others[][2] = {{"failedRuns", "FAILED"},
                                            {"errorRuns", "ERROR"},
                                            {"inconclusiveRuns", "INCONCLUSIVE"},
                                            {"abortedRuns", "ABORTED"},
                                            {"skippedRuns", "SKIPPED"}};
    Buffer out = {.arena = arena};
    buffer_format(&out, "%d/%d PASSED", (int)field_integer(result, "passedRuns"),
                  (int)field_integer(result, "totalRuns"));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (field_integer(result, others[i][0]) > 0)
            buffer_format(&out, ", %d %s", (int)field_integer(result, others[i][0]), others[i][1]);
    return buffer_text(&out);
}

Value *batch_entry_json(Arena *arena, const Value *entry, const char *archive_path) {
    Value *json = value_object(arena);
    value_add(arena, json, "plan_name", value_get(entry, "planName"));
    value_add(arena, json, "outcome", value_get(entry, "outcome"));
    value_add(arena, json, "step_count", value_get(entry, "stepCount"));
    value_add(arena, json, "passed_steps", value_get(entry, "passedCount"));
    value_add(arena, json, "failed_steps", value_get(entry, "failedCount"));
    value_add(arena, json, "duration_ms", value_get(entry, "durationMs"));
    field_carry(arena, json, "error", entry, "error");
    value_add_text(arena, json, "archive_path", archive_path);
    field_carry(arena, json, "attempts", entry, "attempts");
    field_carry(arena, json, "layers", entry, "layers");
    field_carry(arena, json, "permutation", entry, "permutation");
    field_carry(arena, json, "skipped", entry, "skipped");
    field_carry(arena, json, "duplicate_of", entry, "duplicateOf");
    return json;
}

Value *batch_summary_json(Arena *arena, const Value *result) {
    Value *json = value_object(arena);
    value_add(arena, json, "total_plans", value_get(result, "totalRuns"));
    value_add(arena, json, "passed_plans", value_get(result, "passedRuns"));
    value_add(arena, json, "failed_plans", value_get(result, "failedRuns"));
    value_add(arena, json, "error_plans", value_get(result, "errorRuns"));
    value_add(arena, json, "inconclusive_plans", value_get(result, "inconclusiveRuns"));
    value_add(arena, json, "aborted_plans", value_get(result, "abortedRuns"));
    value_add(arena, json, "skipped_plans", value_get(result, "skippedRuns"));
    value_add(arena, json, "duration_ms", value_get(result, "totalDurationMs"));
    return json;
}
