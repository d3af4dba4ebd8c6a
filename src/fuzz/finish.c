/* What is handed over once the cases have been sent: saved plans, and each cause with its replay.
 */
#include "fuzz/blame.h"
#include "fuzz/cause_report.h"
#include "fuzz/field_coverage.h"
#include "fuzz/fuzz.h"
#include "fuzz/fuzzer.h"

typedef struct {
    Arena *arena;
    const FuzzOptions *options;
    const Reporter *reporter;
    NameList saved;
    const char *save_error;
} Finisher;

static void save(Finisher *finisher, const Regression *regression) {
    Error error = {.arena = finisher->arena};
    const char *path =
        regression_save(finisher->arena, regression, finisher->options->save_directory, &error);
    if (path) {
        names_add_unique(finisher->arena, &finisher->saved, path);
        return;
    }
    const char *reason = error_message(finisher->arena, &error);
    if (!text_equal(reason, finisher->save_error)) {
        const char *text =
            text_format(finisher->arena, "fuzz regression plan not written: %s", reason);
        reporter_emit(finisher->reporter, &(Event){.kind = EVENT_WARNING, .text = text});
    }
    finisher->save_error = reason;
}

static void report_causes(const FuzzedPlan *plan, Results *results) {
    causes_warn_of_log(plan, results->causes);
    Map faults = causes_by_id(plan->arena, results->causes);
    MAP_EACH (entry, &faults) {
        const Places *places = entry->value;
        const Cause *lead = places->items[0];
        bool needs_flows =
            cause_target(lead)->plan->host->replay_directory && blame_other_flows(lead, results);
        cause_report(plan, results, places, needs_flows);
    }
}

void fuzzer_finish(Fuzzer *const *fuzzers, size_t count, RunEnding *ending) {
    if (count == 0)
        return;
    const FuzzedPlan *first = &fuzzers[0]->plan;
    Arena *arena = first->arena;
    Finisher finisher = {arena, first->campaign->options, first->run->flow->reporter};
    Results *results = fuzzers[0]->results;
    if (results->causes)
        report_causes(first, results);
    for (size_t i = 0; ending->operations && i < count; i++)
        field_coverage_fill(arena, &fuzzers[i]->targets, &ending->operations->reached);
    LIST_EACH (const Regression, regression, &results->regressions)
        save(&finisher, regression);
    ending->fuzz_saved = finisher.saved;
    ending->fuzz_save_error = finisher.save_error;
    if (!first->host->one_of_many)
        ending->fixed_causes = campaign_fixed_causes(arena, first->campaign);
}
