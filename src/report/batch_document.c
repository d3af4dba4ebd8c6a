#include "report/batch_document.h"

/* clang-format off */
static const RecordType metadata_type = RECORD_TYPE(BatchMetadata,
    KEY(BatchMetadata, version, "version", OUR_WORD),
    KEY(BatchMetadata, batch_id, "batchId", OUR_WORD),
    KEY(BatchMetadata, timestamp, "timestamp", OUR_WORD),
    KEY(BatchMetadata, tool_version, "toolVersion", OUR_WORD),
    KEY(BatchMetadata, source, "source", OUR_WORD),
    KEY(BatchMetadata, layers, "layers", OUR_WORD),
    KEY(BatchMetadata, layer_groups, "layerGroups", OUR_WORD),
    KEY(BatchMetadata, shard, "shard", OUR_WORD),
    KEY(BatchMetadata, seed, "seed", OUR_WORD));

const RecordType batch_run_type = RECORD_TYPE(BatchRun,
    KEY(BatchRun, plan_name, "planName", OUR_WORD),
    KEY(BatchRun, run_id, "runId", OUR_WORD | ALWAYS),
    KEY(BatchRun, outcome, "outcome", OUR_WORD),
    KEY(BatchRun, step_count, "stepCount", ALWAYS),
    KEY(BatchRun, passed_count, "passedCount", ALWAYS),
    KEY(BatchRun, failed_count, "failedCount", ALWAYS),
    KEY(BatchRun, duration_ms, "durationMs", ALWAYS),
    KEY(BatchRun, attempts, "attempts", 0),
    KEY(BatchRun, layers, "layers", OUR_WORD),
    NESTED(BatchRun, issues, "issues", KEY_EMBEDDED, issue_counts_type, 0),
    KEY(BatchRun, seed, "seed", OUR_WORD),
    KEY(BatchRun, permutation, "permutation", OUR_WORD),
    KEY(BatchRun, error, "error", 0),
    KEY(BatchRun, skipped, "skipped", 0),
    KEY(BatchRun, duplicate_of, "duplicateOf", OUR_WORD));

static const RecordType result_type = RECORD_TYPE(BatchResult,
    KEY(BatchResult, outcome, "outcome", OUR_WORD),
    KEY(BatchResult, total, "totalRuns", ALWAYS),
    KEY(BatchResult, passed, "passedRuns", ALWAYS),
    KEY(BatchResult, failed, "failedRuns", ALWAYS),
    KEY(BatchResult, erred, "errorRuns", ALWAYS),
    KEY(BatchResult, inconclusive, "inconclusiveRuns", 0),
    KEY(BatchResult, aborted, "abortedRuns", 0),
    KEY(BatchResult, skipped, "skippedRuns", 0),
    KEY(BatchResult, duration_ms, "totalDurationMs", ALWAYS),
    KEY(BatchResult, error, "error", 0));

const RecordType batch_document_type = RECORD_TYPE(BatchDocument,
    NESTED(BatchDocument, metadata, "metadata", KEY_EMBEDDED, metadata_type, ALWAYS),
    NESTED(BatchDocument, runs, "runs", KEY_LIST, batch_run_type, ALWAYS),
    NESTED(BatchDocument, result, "result", KEY_EMBEDDED, result_type, ALWAYS));

const RecordType batch_run_json_type = RECORD_TYPE(BatchRun,
    KEY(BatchRun, plan_name, "plan_name", 0),
    KEY(BatchRun, outcome, "outcome", 0),
    KEY(BatchRun, step_count, "step_count", ALWAYS),
    KEY(BatchRun, passed_count, "passed_steps", ALWAYS),
    KEY(BatchRun, failed_count, "failed_steps", ALWAYS),
    KEY(BatchRun, duration_ms, "duration_ms", ALWAYS),
    KEY(BatchRun, error, "error", 0),
    KEY(BatchRun, archive_path, "archive_path", 0),
    KEY(BatchRun, attempts, "attempts", 0),
    KEY(BatchRun, layers, "layers", 0),
    KEY(BatchRun, permutation, "permutation", 0),
    KEY(BatchRun, skipped, "skipped", 0),
    KEY(BatchRun, duplicate_of, "duplicate_of", 0));

const RecordType batch_result_json_type = RECORD_TYPE(BatchResult,
    KEY(BatchResult, total, "total_plans", ALWAYS),
    KEY(BatchResult, passed, "passed_plans", ALWAYS),
    KEY(BatchResult, failed, "failed_plans", ALWAYS),
    KEY(BatchResult, erred, "error_plans", ALWAYS),
    KEY(BatchResult, inconclusive, "inconclusive_plans", 0),
    KEY(BatchResult, aborted, "aborted_plans", 0),
    KEY(BatchResult, skipped, "skipped_plans", 0),
    KEY(BatchResult, duration_ms, "duration_ms", ALWAYS));
/* clang-format on */

void batch_run_conclude(BatchRun *run, const Summary *summary) {
    run->outcome = summary->outcome;
    run->step_count = summary->step_count - summary->copy_count;
    run->passed_count = summary->passed_count - summary->passed_copy_count;
    run->failed_count = run->step_count - run->passed_count;
    run->duration_ms = summary->duration_ms;
    run->attempts = summary->attempt > 1 ? summary->attempt : 0;
    run->layers = run->layers.count > 0 ? run->layers : summary->layers;
    run->issues = summary->issues;
    run->seed = summary->seed;
}

BatchResult batch_result(const BatchRuns *runs, int64_t milliseconds) {
    int64_t counts[OUTCOME_COUNT] = {0};
    Outcome worst = OUTCOME_PASSED;
    LIST_EACH (const BatchRun, run, runs) {
        Outcome outcome = outcome_find(run->outcome);
        counts[outcome]++;
        worst = outcome_worse(worst, outcome);
    }
    return (BatchResult){.outcome = outcome_name(worst == OUTCOME_STOPPED ? OUTCOME_PASSED : worst),
                         .total = (int64_t)runs->count,
                         .passed = counts[OUTCOME_PASSED] + counts[OUTCOME_STOPPED],
                         .failed = counts[OUTCOME_FAILED],
                         .erred = counts[OUTCOME_ERROR],
                         .inconclusive = counts[OUTCOME_INCONCLUSIVE],
                         .aborted = counts[OUTCOME_ABORTED],
                         .skipped = counts[OUTCOME_SKIPPED],
                         .duration_ms = milliseconds};
}

const char *batch_run_name(Arena *arena, const BatchRun *run) {
    const char *plan = text_printable(arena, run->plan_name);
    return run->permutation
               ? text_format(arena, "%s [%s]", plan, text_printable(arena, run->permutation))
               : plan;
}

const char *batch_totals_text(Arena *arena, const BatchResult *result) {
    const NamedCount others[] = {{"FAILED", result->failed},
                                 {"ERROR", result->erred},
                                 {"INCONCLUSIVE", result->inconclusive},
                                 {"ABORTED", result->aborted},
                                 {"SKIPPED", result->skipped}};
    Buffer out = {.arena = arena};
    buffer_format(&out, "%d/%d PASSED", (int)result->passed, (int)result->total);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].count > 0)
            buffer_format(&out, ", %d %s", (int)others[i].count, others[i].name);
    return buffer_text(&out);
}
