#include "report/summary.h"

/* clang-format off */
const RecordType issue_counts_type = RECORD_TYPE(IssueCounts, KEY(IssueCounts, oas, "oas", 0));

const RecordType spec_counts_type = RECORD_TYPE(SpecCounts,
    KEY(SpecCounts, mode, "mode", 0),
    KEY(SpecCounts, runs, "runs", 0),
    KEY(SpecCounts, requests, "validatedRequests", ALWAYS),
    KEY(SpecCounts, responses, "validatedResponses", ALWAYS),
    KEY(SpecCounts, violations, "violations", ALWAYS));

const RecordType fuzz_counts_type = RECORD_TYPE(FuzzCounts,
    KEY(FuzzCounts, cases, "cases", 0),
    KEY(FuzzCounts, findings, "findings", 0),
    KEY(FuzzCounts, failing, "failing", ALWAYS),
    KEY(FuzzCounts, setup, "setup", 0),
    KEY(FuzzCounts, warnings, "warnings", 0));

const RecordType summary_type = RECORD_TYPE(Summary,
    KEY(Summary, run_id, "runId", 0),
    KEY(Summary, timestamp, "timestamp", 0),
    KEY(Summary, outcome, "outcome", 0),
    KEY(Summary, step_count, "stepCount", ALWAYS),
    KEY(Summary, passed_count, "passedCount", ALWAYS),
    KEY(Summary, failed_count, "failedCount", ALWAYS),
    KEY(Summary, copy_count, "copyCount", 0),
    KEY(Summary, passed_copy_count, "passedCopyCount", 0),
    KEY(Summary, duration_ms, "durationMs", ALWAYS),
    KEY(Summary, plan_name, "planName", 0),
    KEY(Summary, name, "name", 0),
    KEY(Summary, title, "title", 0),
    KEY(Summary, attempt, "attempt", 0),
    KEY(Summary, total_attempts, "totalAttempts", 0),
    KEY(Summary, layers, "layers", 0),
    NESTED(Summary, issues, "issues", KEY_EMBEDDED, issue_counts_type, 0),
    NESTED(Summary, oas, "oas", KEY_EMBEDDED, spec_counts_type, 0),
    KEY(Summary, seed, "seed", 0),
    NESTED(Summary, fuzz, "fuzz", KEY_EMBEDDED, fuzz_counts_type, 0));
/* clang-format on */

static const Value *counts_by_name(Arena *arena, const NamedCounts *counts, int64_t as_expected) {
    Value *object = value_object(arena);
    value_add_count(arena, object, "ok", as_expected);
    LIST_EACH (const NamedCount, entry, counts)
        value_add_integer(arena, object, entry->name, entry->count);
    value_sort_members(object);
    return object->count > 0 ? object : NULL;
}

Summary *summary_of(Arena *arena, const Tally *tally) {
    const RunMetadata *metadata = &tally->metadata;
    int64_t records = tally->steps + tally->copies, passed = tally->passed + tally->passed_copies;
    Summary *summary = ARENA_NEW(arena, Summary);
    *summary =
        (Summary){.run_id = metadata->run_id,
                  .timestamp = metadata->timestamp,
                  .outcome = tally->ending.result.outcome,
                  .name = metadata->name,
                  .plan_name = tally_plan_title(tally),
                  .title = metadata->title,
                  .step_count = records,
                  .passed_count = passed,
                  .failed_count = records - passed,
                  .copy_count = tally->copies,
                  .passed_copy_count = tally->passed_copies,
                  .duration_ms = tally->ending.result.duration_ms,
                  .attempt = metadata->attempt,
                  .total_attempts = metadata->total_attempts,
                  .layers = metadata->layers,
                  .issues = {.oas = tally->spec.violations},
                  .oas = tally->spec.mode ? tally->spec : (SpecCounts){0},
                  .seed = metadata->seed,
                  .fuzz = {.cases = tally->cases,
                           .failing = tally->failing_cases,
                           .findings = counts_by_name(arena, &tally->findings,
                                                      tally->cases - tally->cases_with_finding),
                           .setup = counts_by_name(arena, &tally->setups, 0)}};
    return summary;
}
