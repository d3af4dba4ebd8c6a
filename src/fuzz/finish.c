/* What is handed over once the cases have been sent: saved plans, and each cause with its replay.
 */
#include "fuzz/fuzz.h"
#include "fuzz/fuzzer.h"

typedef struct {
    Arena *arena;
    const FuzzOptions *options;
    const Reporter *reporter;
    NameList saved;
    const char *save_error;
} Finisher;

/* NULL if it could not be written. */
static const char *save(Finisher *finisher, const Regression *regression, const char *directory) {
    Error error = {.arena = finisher->arena};
    const char *path = regression_save(finisher->arena, regression, directory, &error);
    if (directory != finisher->options->save_directory)
        return path;
    if (path) {
        names_add_unique(finisher->arena, &finisher->saved, path);
        return path;
    }
    const char *reason = error_message(finisher->arena, &error);
    if (!text_equal(reason, finisher->save_error)) {
        const char *text =
            text_format(finisher->arena, "fuzz regression plan not written: %s", reason);
        reporter_emit(finisher->reporter, &(Event){.kind = EVENT_WARNING, .text = text});
    }
    finisher->save_error = reason;
    return NULL;
}

static const char *replay_of(Finisher *finisher, const Cause *cause, bool fails) {
    const FuzzOptions *options = finisher->options;
    const Target *target = cause->example.origin;
    if (cause->finding == FINDING_NOT_SENT || cause->finding == FINDING_THROTTLED)
        return NULL;
    const char *directory = options->save_directory && (fails || options->save_all)
                                ? options->save_directory
                                : target->plan->host->replay_directory;
    Regression regression = {target, cause->example.fuzz_case};
    regression.fuzz_case.found = cause->finding;
    const char *path = directory ? save(finisher, &regression, directory) : NULL;
    return path ? regression_command(finisher->arena, &regression, path) : NULL;
}

static void report_cause(Finisher *finisher, const Cause *cause) {
    static const char *const carried[] = {"request", "response", "responseBodyError", "error"};
    Arena *arena = finisher->arena;
    bool fails = target_fails_on(cause->example.origin, cause->finding) && !cause->is_excused;
    Value *data = value_object(arena);
    value_add_text(arena, data, "id", cause->id);
    value_add_text(arena, data, "operation", cause->operation);
    value_add_text(arena, data, "finding", finding_name(cause->finding));
    value_add(arena, data, "fails", value_boolean(fails));
    value_add_integer(arena, data, "count", (int64_t)cause->count);
    value_add(arena, data, "confirmed", value_boolean(cause->standing == STANDING_CONFIRMED));
    value_add(arena, data, "case", value_get(cause->example.record, "fuzz"));
    for (size_t i = 0; i < COUNT_OF(carried); i++)
        value_add(arena, data, carried[i], value_get(cause->example.record, carried[i]));
    value_add(arena, data, "later", cause->example.later);
    value_add_text(arena, data, "stepId", cause->step_id);
    value_add_text(arena, data, "replay", replay_of(finisher, cause, fails));
    value_add_text(arena, data, "note", cause->note);
    value_add_flag(arena, data, "flaky", cause->standing == STANDING_FLAKY);
    value_add_flag(arena, data, "known", cause->known);
    reporter_emit(finisher->reporter, &(Event){.kind = EVENT_FUZZ_CAUSE, .data = data});
}

void fuzzer_finish(Fuzzer *const *fuzzers, size_t count, Value *record) {
    if (count == 0)
        return;
    const FuzzedPlan *first = &fuzzers[0]->plan;
    Arena *arena = first->arena;
    Finisher finisher = {arena, first->campaign->options, first->run->flow->reporter};
    const Results *results = fuzzers[0]->results;
    LIST_EACH (const Regression, regression, &results->regressions)
        save(&finisher, regression, finisher.options->save_directory);
    for (size_t i = 0; results->causes && i < results->causes->all.count; i++)
        report_cause(&finisher, results->causes->all.items[i]);
    if (finisher.saved.count > 0)
        value_add(arena, record, "fuzzSaved", value_names(arena, &finisher.saved));
    value_add_text(arena, record, "fuzzSaveError", finisher.save_error);
    NameList fixed = campaign_fixed_causes(arena, first->campaign);
    if (fixed.count > 0 && !first->host->one_of_many)
        value_add(arena, record, "fixedCauses", value_names(arena, &fixed));
}
