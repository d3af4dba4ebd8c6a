#include "report/tally.h"

#include "model/case.h"
#include "names/words.h"

Tally *tally_create(Arena *arena) {
    Tally *tally = ARENA_NEW(arena, Tally);
    Spool empty = {.memory = {.arena = arena}};
    *tally = (Tally){
        .arena = arena, .case_records = empty, .failing_lines = empty, .warning_lines = empty};
    return tally;
}

static int64_t finding_place(const void *count) {
    Finding finding = finding_find(string_of(((const NamedCount *)count)->name));
    return finding == FINDING_NONE ? FINDING_COUNT : finding;
}

static int64_t setup_place(const void *count) {
    return (uint32_t)word_rank(string_of(((const NamedCount *)count)->name),
                               "fresh reused rebuilt failed");
}

static void count_name(Arena *arena, NamedCounts *counts, String name, int64_t times,
                       int64_t (*rank)(const void *count)) {
    if (name.length == 0)
        return;
    LIST_EACH (NamedCount, entry, counts) {
        if (string_is(name, entry->name)) {
            entry->count += times;
            return;
        }
    }
    LIST_PUSH(arena, counts, (NamedCount){.name = string_printable(arena, name), .count = times});
    LIST_SORT_BY(counts, rank);
}

static void count_side(const SpecSideRecord *side, int64_t times, int64_t *validated,
                       int64_t *violations) {
    *validated += side && !side->skipped ? times : 0;
    *violations += side ? times * (int64_t)side->errors.count : 0;
}

static void count_exchange(const StepRecord *exchange, SpecCounts *counts) {
    int64_t times = step_times(exchange);
    count_side(exchange->oas_validation.request, times, &counts->requests, &counts->violations);
    count_side(exchange->oas_validation.response, times, &counts->responses, &counts->violations);
}

/* A repeated step's own validation is its last iteration's. */
static void count_spec_checks(const StepRecord *step, SpecCounts *counts) {
    int64_t before = counts->requests + counts->responses;
    LIST_EACH (const StepRecord, iteration, &step->iterations)
        count_exchange(iteration, counts);
    if (counts->requests + counts->responses == before)
        count_exchange(step, counts);
}

int64_t step_violation_count(const StepRecord *step) {
    SpecCounts counts = {0};
    count_spec_checks(step, &counts);
    return counts.violations;
}

static void add_case(Arena *scratch, Tally *tally, const Event *event) {
    const StepRecord *step = event->step;
    const FuzzRecord *fuzz = step->fuzz;
    int64_t times = step_times(step);
    tally->cases += times;
    tally->failing_cases += fuzz->fails ? times : 0;
    count_name(tally->arena, &tally->setups, string_of(fuzz->setup), times, setup_place);
    if (!event->is_repeat)
        spool_add_record(&tally->case_records, &fuzz_record_type, fuzz);
    if (!fuzz->finding)
        return;
    tally->cases_with_finding += times;
    count_name(tally->arena, &tally->findings, string_of(fuzz->finding), times, finding_place);
    if (tally->is_deep && step->cause)
        return;
    spool_add(fuzz->fails ? &tally->failing_lines : &tally->warning_lines,
              string_format(scratch, "%-16s %s  %s -> %s%s%s",
                            text_printable(scratch, fuzz->finding),
                            text_printable(scratch, fuzz->id), case_describe(scratch, fuzz),
                            case_result_text(scratch, step, fuzz->finding), fuzz->note ? "; " : "",
                            text_printable(scratch, fuzz->note)));
}

bool tally_is_from_fuzzing(const Tally *tally, const Event *event) {
    if (event->section == SECTION_FUZZ)
        return true;
    String owner = string_of(event->skip ? event->skip->cleanup_for : event->step->cleanup_for);
    return owner.length > 0 && !map_find(&tally->own_steps, owner);
}

static void add_step(Arena *scratch, Tally *tally, const Event *event) {
    count_spec_checks(event->step, &tally->spec);
    if (!tally_is_from_fuzzing(tally, event))
        map_put(tally->arena, &tally->own_steps,
                string_copy(tally->arena, string_of(step_id(event->step))), NULL);
    if (event->section == SECTION_CLEANUP)
        return;
    if (event->total > 0)
        tally->planned = (int64_t)event->total;
    int64_t times = step_times(event->step), passed = event->passed ? times : 0;
    if (!event->step->fuzz && event->step->fuzz_setup) {
        tally->copies += times;
        tally->passed_copies += passed;
        return;
    }
    tally->steps += times;
    tally->passed += passed;
    if (event->step->fuzz)
        add_case(scratch, tally, event);
}

int cause_rank(const char *finding, bool fails, const CauseRecord *cause) {
    size_t rank = finding_rank(finding_find(string_of(finding)));
    /* What has a trace is surely a crash, where a bare 500 may be a refusal with the wrong status.
     */
    size_t tier = !fails ? 3 : cause && cause->plain ? 2 : !cause || !cause->trace;
    return (int)((tier * FINDING_COUNT + rank) * 2) + (cause && cause->flaky);
}

static int64_t rank_of(const void *item) {
    const CauseRecord *cause = item;
    return cause_rank(cause->finding, cause->fails, cause);
}

static void add_cause(Tally *tally, const CauseRecord *given) {
    const CauseRecord *cause = record_copy(tally->arena, &cause_record_type, given);
    LIST_PUSH(tally->arena, &tally->causes, *cause);
    LIST_SORT_BY(&tally->causes, rank_of);
}

void tally_add(Arena *scratch, Tally *tally, const Event *event) {
    Arena *arena = tally->arena;
    switch (event->kind) {
    case EVENT_RUN_STARTED:
        tally->metadata = *(RunMetadata *)record_copy(arena, &run_metadata_type, event->metadata);
        tally->spec.mode = tally->metadata.oas_validation;
        tally->planned = (int64_t)event->total;
        break;
    case EVENT_STEP_FINISHED:
        add_step(scratch, tally, event);
        break;
    case EVENT_WARNING:
        if (event->section == SECTION_FUZZ)
            LIST_PUSH(arena, &tally->fuzz_warnings, text_copy(arena, event->text));
        break;
    case EVENT_FUZZ_CAUSE:
        add_cause(tally, event->cause);
        break;
    case EVENT_RUN_FINISHED:
        tally->ending = *(RunEnding *)record_copy(arena, &run_ending_type, event->ending);
        break;
    case EVENT_FUZZ_PROGRESS:
        tally->is_deep = true;
        break;
    case EVENT_NOTE:
    case EVENT_CLEANUP_SKIPPED:
        break;
    }
}

Outcome tally_outcome(const Tally *tally) {
    return outcome_find(tally->ending.result.outcome);
}

const Value *tally_deciding_seed(const Tally *tally) {
    return tally->ending.seed_used ? tally->metadata.seed : NULL;
}

String tally_plan_title(const Tally *tally) {
    const Value *plan = tally->metadata.plan, *intent = value_get(plan, "intent");
    const Value *titles[] = {value_get(value_get(plan, "metadata"), "prompt"),
                             value_get(intent, "description"), value_get(intent, "goal")};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (!value_is_empty(titles[i]))
            return value_as_string(titles[i]);
    return STRING("");
}

bool tally_has_cause_of(const Tally *tally, String finding) {
    LIST_EACH (const CauseRecord, cause, &tally->causes)
        if (string_is(finding, cause->finding))
            return true;
    return false;
}
