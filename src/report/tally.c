#include "report/tally.h"

#include "model/case.h"

Tally *tally_create(Arena *arena) {
    Tally *tally = ARENA_NEW(arena, Tally);
    Spool empty = {.memory = {.arena = arena}};
    *tally = (Tally){
        .arena = arena,
        .metadata = value_object(arena),
        .case_records = empty,
        .failing_lines = empty,
        .warning_lines = empty,
        .causes = value_array(arena),
        .fuzz_warnings = value_array(arena),
    };
    return tally;
}

static size_t finding_rank(String name) {
    Finding finding = finding_find(name);
    return finding == FINDING_NONE ? FINDING_COUNT : finding;
}

static size_t setup_rank(String label) {
    static const char *const order[] = {"fresh", "reused", "rebuilt", "failed"};
    size_t rank = 0;
    while (rank < COUNT_OF(order) && !string_is(label, order[rank]))
        rank++;
    return rank;
}

static void count_name(Arena *arena, NamedCounts *counts, String name, size_t (*rank)(String)) {
    if (name.length == 0)
        return;
    LIST_EACH (NamedCount, entry, counts) {
        if (string_is(name, entry->name)) {
            entry->count++;
            return;
        }
    }
    NamedCount added = {string_printable(arena, name), 1};
    LIST_PUSH(arena, counts, added);
    size_t at = counts->count - 1;
    for (; at > 0 && rank(string_of(counts->items[at - 1].name)) > rank(name); at--)
        counts->items[at] = counts->items[at - 1];
    counts->items[at] = added;
}

typedef struct {
    int64_t requests, responses, violations;
} SpecChecks;

static void count_side(const Value *side, int64_t *validated, int64_t *violations) {
    *validated += side && !field_flag(side, "skipped");
    *violations += (int64_t)value_count(value_get(side, "errors"));
}

static void count_exchange(const Value *exchange, SpecChecks *checks) {
    const Value *validation = value_get(exchange, "oasValidation");
    count_side(value_get(validation, "request"), &checks->requests, &checks->violations);
    count_side(value_get(validation, "response"), &checks->responses, &checks->violations);
}

/* A repeated step's own validation is its last iteration's. */
static SpecChecks spec_checks_of(const Value *step) {
    SpecChecks checks = {0};
    VALUE_EACH_ITEM (iteration, value_get(step, "iterations"))
        count_exchange(iteration, &checks);
    if (checks.requests + checks.responses == 0)
        count_exchange(step, &checks);
    return checks;
}

int64_t step_violation_count(const Value *step) {
    return spec_checks_of(step).violations;
}

static void add_case(Arena *scratch, Tally *tally, const Value *step, const Value *fuzz) {
    String finding = field_string(fuzz, "finding");
    bool fails = field_flag(fuzz, "fails");
    tally->cases++;
    tally->failing_cases += fails;
    count_name(tally->arena, &tally->setups, field_string(fuzz, "setup"), setup_rank);
    spool_add_value(&tally->case_records, fuzz);
    if (finding.length == 0)
        return;
    tally->cases_with_finding++;
    count_name(tally->arena, &tally->findings, finding, finding_rank);
    if (tally->is_deep && value_get(step, "cause"))
        return;
    const char *note = field_text(scratch, fuzz, "note");
    spool_add(fails ? &tally->failing_lines : &tally->warning_lines,
              string_format(scratch, "%-16s %s  %s -> %s%s%s", string_printable(scratch, finding),
                            field_text(scratch, fuzz, "id"), case_describe(scratch, fuzz),
                            case_result_text(scratch, step, finding), *note ? "; " : "", note));
}

bool tally_is_from_fuzzing(const Tally *tally, const Event *event) {
    if (event->section == SECTION_FUZZ)
        return true;
    String owner = field_string(event->data, "cleanupFor");
    return owner.length > 0 && !map_find(&tally->own_steps, owner);
}

static void add_step(Arena *scratch, Tally *tally, const Event *event) {
    SpecChecks checks = spec_checks_of(event->data);
    tally->validated_requests += checks.requests;
    tally->validated_responses += checks.responses;
    tally->violations += checks.violations;
    if (!tally_is_from_fuzzing(tally, event))
        map_put(tally->arena, &tally->own_steps,
                string_copy(tally->arena, value_as_string(step_id(event->data))), NULL);
    if (event->section == SECTION_CLEANUP)
        return;
    if (event->total > 0)
        tally->planned = (int64_t)event->total;
    const Value *fuzz = value_get(event->data, "fuzz");
    if (!fuzz && value_get(event->data, "fuzzSetup")) {
        tally->copies++;
        tally->passed_copies += event->passed;
        return;
    }
    tally->steps++;
    tally->passed += event->passed;
    if (fuzz)
        add_case(scratch, tally, event->data, fuzz);
}

int cause_rank(String finding, bool fails, const Value *cause) {
    static const Finding worst_first[] = {FINDING_SERVER_ERROR,
                                          FINDING_NO_RESPONSE,
                                          FINDING_LOGGED_CRASH,
                                          FINDING_LATER_ERROR,
                                          FINDING_AUTH_BYPASS,
                                          FINDING_OTHER_USER,
                                          FINDING_REFUSED_BUT_CHANGED,
                                          FINDING_SCHEMA_VIOLATION,
                                          FINDING_VALUE_CHANGED,
                                          FINDING_RACE,
                                          FINDING_ALIVE_AFTER_DELETE,
                                          FINDING_SLOW,
                                          FINDING_ACCEPTED_INVALID,
                                          FINDING_REJECTED_VALID,
                                          FINDING_UNDOCUMENTED_STATUS,
                                          FINDING_THROTTLED,
                                          FINDING_NOT_SENT};
    size_t rank = 0;
    while (rank < COUNT_OF(worst_first) && !string_is(finding, finding_name(worst_first[rank])))
        rank++;
    /* What has a trace is surely a crash, where a bare 500 may be a refusal with the wrong status.
     */
    size_t tier = !fails ? 3 : field_flag(cause, "plain") ? 2 : !value_get(cause, "trace");
    return (int)((tier * FINDING_COUNT + rank) * 2) + field_flag(cause, "flaky");
}

static int rank_of(const Value *cause) {
    return cause_rank(field_string(cause, "finding"), field_flag(cause, "fails"), cause);
}

static void add_cause(Tally *tally, const Value *cause) {
    cause = value_copy(tally->arena, cause);
    value_push(tally->arena, tally->causes, cause);
    const Value **causes = tally->causes->items;
    size_t at = tally->causes->count - 1;
    for (; at > 0 && rank_of(causes[at - 1]) > rank_of(cause); at--)
        causes[at] = causes[at - 1];
    causes[at] = cause;
}

static void add_metadata(Tally *tally, const Value *metadata) {
    VALUE_EACH_MEMBER (member, metadata)
        value_set(tally->arena, tally->metadata, member->key, member->value);
}

void tally_add(Arena *scratch, Tally *tally, const Event *event) {
    Arena *arena = tally->arena;
    switch (event->kind) {
    case EVENT_RUN_STARTED:
        add_metadata(tally, value_copy(arena, event->data));
        tally->planned = (int64_t)event->total;
        break;
    case EVENT_STEP_FINISHED:
        add_step(scratch, tally, event);
        break;
    case EVENT_WARNING:
        if (event->section == SECTION_FUZZ)
            value_push(arena, tally->fuzz_warnings,
                       value_text(arena, text_copy(arena, event->text)));
        break;
    case EVENT_FUZZ_CAUSE:
        add_cause(tally, event->data);
        break;
    case EVENT_RUN_FINISHED:
        tally->ending = value_copy(arena, event->data);
        add_metadata(tally, value_get(tally->ending, "metadata"));
        break;
    case EVENT_FUZZ_PROGRESS:
        tally->is_deep = true;
        break;
    case EVENT_NOTE:
    case EVENT_CLEANUP_SKIPPED:
        break;
    }
}

const Value *tally_result(const Tally *tally) {
    return value_get(tally->ending, "result");
}

Outcome tally_outcome(const Tally *tally) {
    Outcome outcome;
    bool known = outcome_parse(field_string(tally_result(tally), "outcome"), &outcome);
    return known ? outcome : OUTCOME_ERROR;
}

const Value *tally_deciding_seed(const Tally *tally) {
    return field_flag(tally->ending, "seedUsed") ? value_get(tally->metadata, "seed") : NULL;
}

const Value *tally_plan_title(const Tally *tally) {
    const Value *plan = value_get(tally->metadata, "plan");
    const Value *intent = value_get(plan, "intent");
    const Value *titles[] = {value_get(value_get(plan, "metadata"), "prompt"),
                             value_get(intent, "description"), value_get(intent, "goal")};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (!value_is_empty(titles[i]))
            return titles[i];
    return NULL;
}

static Value *counts_to_value(Arena *arena, const NamedCounts *counts, int64_t as_expected) {
    Value *object = value_object(arena);
    field_add_count(arena, object, "ok", as_expected);
    LIST_EACH (const NamedCount, entry, counts)
        value_add_integer(arena, object, text_copy(arena, entry->name), entry->count);
    value_sort_members(object);
    return object;
}

Value *tally_fuzz_counts(Arena *arena, const Tally *tally) {
    if (tally->cases == 0)
        return NULL;
    Value *counts = value_object(arena);
    value_add_integer(arena, counts, "cases", tally->cases);
    value_add(arena, counts, "findings",
              counts_to_value(arena, &tally->findings, tally->cases - tally->cases_with_finding));
    value_add_integer(arena, counts, "failing", tally->failing_cases);
    if (tally->setups.count > 0)
        value_add(arena, counts, "setup", counts_to_value(arena, &tally->setups, 0));
    return counts;
}

Value *tally_issues(Arena *arena, const Tally *tally) {
    if (tally->violations == 0)
        return NULL;
    Value *issues = value_object(arena);
    value_add_integer(arena, issues, "oas", tally->violations);
    return issues;
}

static Value *spec_summary(Arena *arena, const Tally *tally) {
    const Value *mode = value_get(tally->metadata, "oasValidation");
    if (value_is_empty(mode))
        return NULL;
    Value *summary = value_object(arena);
    value_add(arena, summary, "mode", mode);
    value_add_integer(arena, summary, "validatedRequests", tally->validated_requests);
    value_add_integer(arena, summary, "validatedResponses", tally->validated_responses);
    value_add_integer(arena, summary, "violations", tally->violations);
    return summary;
}

StepCounts summary_step_counts(const Value *summary) {
    return (StepCounts){
        .steps = field_integer(summary, "stepCount") - field_integer(summary, "copyCount"),
        .passed =
            field_integer(summary, "passedCount") - field_integer(summary, "passedCopyCount")};
}

Value *tally_summary(Arena *arena, const Tally *tally) {
    const Value *metadata = tally->metadata;
    Value *summary = value_object(arena);
    value_add(arena, summary, "runId", value_get(metadata, "runId"));
    value_add(arena, summary, "timestamp", value_get(metadata, "timestamp"));
    value_add(arena, summary, "outcome", value_get(tally_result(tally), "outcome"));
    /* The format has these count every record, so a reader takes the copies off again. */
    int64_t records = tally->steps + tally->copies, passed = tally->passed + tally->passed_copies;
    value_add_integer(arena, summary, "stepCount", records);
    value_add_integer(arena, summary, "passedCount", passed);
    value_add_integer(arena, summary, "failedCount", records - passed);
    field_add_count(arena, summary, "copyCount", tally->copies);
    field_add_count(arena, summary, "passedCopyCount", tally->passed_copies);
    value_add_integer(arena, summary, "durationMs",
                      field_integer(tally_result(tally), "durationMs"));
    value_add(arena, summary, "planName", tally_plan_title(tally));
    field_carry(arena, summary, "name", metadata, "name");
    field_carry(arena, summary, "title", metadata, "title");
    field_carry(arena, summary, "attempt", metadata, "attempt");
    field_carry(arena, summary, "totalAttempts", metadata, "totalAttempts");
    field_carry(arena, summary, "layers", metadata, "layers");
    value_add(arena, summary, "issues", tally_issues(arena, tally));
    value_add(arena, summary, "oas", spec_summary(arena, tally));
    field_carry(arena, summary, "seed", metadata, "seed");
    value_add(arena, summary, "fuzz", tally_fuzz_counts(arena, tally));
    return summary;
}
