#include "report/formats/causes.h"

#include <inttypes.h>

#include "flow/signature.h"
#include "model/case.h"
#include "model/curl_line.h"
#include "model/record.h"

String case_field(const Value *fuzz) {
    if (field_string(fuzz, "field").length > 0)
        return field_string(fuzz, "field");
    if (field_string(fuzz, "input").length > 0)
        return field_string(fuzz, "input");
    String id = field_string(fuzz, "id");
    return string_slice(id, 0, string_find_last_byte(id, '.'));
}

static void add_lines(Arena *arena, NameList *lines, const char *prefix, StringList texts) {
    LIST_EACH (const String, text, &texts)
        names_add_unique(arena, lines,
                         text_format(arena, "%s%s", prefix, string_printable(arena, *text)));
}

NameList step_problems(Arena *arena, const Value *step) {
    NameList lines = {0};
    const Value *fuzz = value_get(step, value_get(step, "case") ? "case" : "fuzz");
    const char *trace = cause_trace_text(arena, step, SIZE_MAX);
    const char *places = cause_places_text(arena, step, SIZE_MAX);
    if (*trace)
        LIST_PUSH(arena, &lines, trace);
    if (*places)
        names_add_unique(arena, &lines, text_format(arena, "in %s", places));
    String failure = fuzz ? field_string(step, "error") : step_failure(arena, step);
    if (failure.length > 0)
        LIST_PUSH(arena, &lines, string_printable(arena, failure));
    add_lines(arena, &lines, "", step_failed_assertions(arena, step));
    add_lines(arena, &lines, "", step_spec_violations(arena, step));
    if (string_is(field_string(fuzz, "finding"), "accepted-invalid"))
        VALUE_EACH_ITEM (violation, value_get(fuzz, "specViolations"))
            LIST_PUSH(arena, &lines,
                      text_format(arena, "request %s",
                                  string_printable(arena, value_as_string(violation))));
    return lines;
}

const char *step_curl_line(Arena *arena, const Value *step, const Value *fuzz) {
    const Value *request =
        value_get(step, value_get(step, "leastRequest") ? "leastRequest" : "request");
    return request && !field_flag(request, "bodyCut") ? curl_line(arena, request, fuzz) : NULL;
}

static String finding_of(const Event *step) {
    const Value *fuzz = value_get(step->data, "fuzz");
    if (fuzz)
        return field_string(fuzz, "finding");
    /* A copy that fails shows as its case's finding. */
    if (step->passed || step->section == SECTION_FUZZ)
        return STRING("");
    if (step->section != SECTION_CLEANUP)
        return STRING("step-failed");
    bool was_gone = step_status(step->data) == 404 || step_status(step->data) == 410;
    return was_gone ? STRING("") : STRING("cleanup-failed");
}

static String recorded_cause(const Value *step) {
    return field_string(value_get(step, "cause") ? step : value_get(step, "fuzz"), "cause");
}

/* Two plans may get one status from one operation for different reasons. */
static String failure_and_reason(Arena *arena, const Value *step) {
    String failure = step_failure(arena, step);
    if (step_status(step) < 400)
        return failure;
    const Value *recorded = value_get(step, "response"), *body = value_get(recorded, "body");
    Response response = {.body = record_body(arena, recorded)};
    Attempt attempt = {.response = &response,
                       .status = step_status(step),
                       .body = value_count(body) > 0 ? body : value_get(recorded, "grpcMessage")};
    return string_concat(
        arena, failure,
        string_of(signature_of(arena, &attempt, value_get(step, "inputs"), NULL).text));
}

const char *step_cause_id(Arena *arena, const Event *step) {
    String finding = finding_of(step);
    if (finding.length == 0)
        return NULL;
    if (recorded_cause(step->data).length > 0)
        return string_printable(arena, recorded_cause(step->data));
    const Value *fuzz = value_get(step->data, "fuzz");
    String detail = fuzz ? case_field(fuzz) : failure_and_reason(arena, step->data);
    /* Cases that were never tried have one cause, whatever their field. */
    if (string_is(finding, "not-sent") || string_is(finding, "throttled") ||
        step->section == SECTION_CLEANUP)
        detail = STRING("");
    String key = string_format(arena, "%s %s %d %s", field_text(arena, step->data, "node"),
                               string_printable(arena, finding), step_status(step->data),
                               string_printable(arena, detail));
    return text_format(arena, "%016" PRIx64, string_hash(key));
}

static size_t request_size(Arena *scratch, const Value *example) {
    const Value *request = value_get(example, "request");
    return field_string(request, "url").length + record_body(scratch, request).length;
}

static bool step_fails_run(const Event *step) {
    return !step->passed && step->section != SECTION_CLEANUP &&
           !field_flag(value_get(step->data, "knownIssue"), "applied");
}

void causes_add_step(Arena *scratch, CauseGatherer *gatherer, const Event *step, size_t row) {
    Arena *arena = gatherer->arena;
    const char *id = step_cause_id(scratch, step);
    if (!id)
        return;
    DigestCause *group = map_get_text(&gatherer->groups, id);
    if (!group) {
        group = ARENA_NEW(arena, DigestCause);
        group->id = text_copy(arena, id);
        group->finding = string_printable(arena, finding_of(step));
        map_put_text(arena, &gatherer->groups, group->id, group);
    }
    group->count++;
    group->fails |= step_fails_run(step);
    if (!group->example ||
        request_size(scratch, step->data) < request_size(scratch, group->example)) {
        group->example = value_copy(arena, step->data);
        group->row = row;
    }
}

/* Fills in the words, which the example decides. */
static void describe(Arena *arena, DigestCause *cause) {
    const Value *example = cause->example;
    bool is_recorded = value_get(example, "case") != NULL;
    cause->fuzz = value_get(example, is_recorded ? "case" : "fuzz");
    cause->operation = field_text(arena, example, is_recorded ? "operation" : "node");
    cause->sent = cause->fuzz ? case_describe(arena, cause->fuzz) : "";
    cause->result = case_result_text(arena, example, string_of(cause->finding));
    cause->note = is_recorded   ? cause_note(arena, example)
                  : cause->fuzz ? field_text(arena, cause->fuzz, "note")
                                : field_text(arena, value_get(example, "knownIssue"), "reason");
    cause->marks = (NameList){0};
    static const char *const marks[] = {"confirmed", "flaky", "known"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (field_flag(example, marks[i]))
            LIST_PUSH(arena, &cause->marks, marks[i]);
    if (field_flag(value_get(example, "knownIssue"), "applied"))
        LIST_PUSH(arena, &cause->marks, "known issue");
}

static void merge(Digest *digest, const DigestCause *found) {
    Arena *arena = digest->arena;
    DigestCause *cause = map_get_text(&digest->causes_by_id, found->id);
    if (!cause) {
        cause = ARENA_NEW(arena, DigestCause);
        cause->id = text_copy(arena, found->id);
        cause->finding = text_copy(arena, found->finding);
        map_put_text(arena, &digest->causes_by_id, cause->id, cause);
        LIST_PUSH(arena, &digest->causes, cause);
    }
    cause->count += found->count;
    cause->fails |= found->fails;
    if (cause->example &&
        request_size(arena, cause->example) <= request_size(arena, found->example))
        return;
    cause->example = value_copy(arena, found->example);
    cause->replay = text_copy(arena, found->replay);
    cause->row = found->row;
    describe(arena, cause);
}

static void add_option(Buffer *out, const char *name, String value) {
    if (value.length == 0)
        return;
    buffer_format(out, " --%s", name);
    shell_add_word(out, value);
}

static const char *replay_command(Arena *arena, const Tally *tally, const Value *example) {
    const Value *fuzz = value_get(example, "fuzz");
    /* Without a plan file, or for a deep case, only the fuzzer knows the command. */
    const Value *arguments = value_get(tally->metadata, "replayArguments");
    if (!arguments || value_get(fuzz, "family"))
        return "";
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "aat run plan");
    VALUE_EACH_ITEM (argument, arguments)
        shell_add_word(&out, value_as_string(argument));
    add_option(&out, "fuzz", field_string(fuzz, "target"));
    add_option(&out, "fuzz-input", field_string(fuzz, "input"));
    add_option(&out, "fuzz-case", field_string(fuzz, "id"));
    add_option(&out, "seed", value_to_text(arena, tally_deciding_seed(tally)));
    return buffer_text(&out);
}

static bool is_explained(const Tally *tally, const DigestCause *group) {
    VALUE_EACH_ITEM (cause, tally->causes)
        if (string_is(field_string(cause, "finding"), group->finding))
            return true;
    return false;
}

/* The row of a recorded case that has this cause. */
static size_t row_of(const CauseGatherer *gatherer, const Value *cause) {
    const DigestCause *own = map_get(&gatherer->groups, field_string(cause, "id"));
    if (own)
        return own->row;
    MAP_EACH (entry, &gatherer->groups) {
        const DigestCause *group = entry->value;
        if (string_is(field_string(cause, "finding"), group->finding) &&
            value_equal(value_get(value_get(group->example, "fuzz"), "target"),
                        value_get(value_get(cause, "case"), "target")))
            return group->row;
    }
    return NOT_FOUND;
}

void causes_end_run(CauseGatherer *gatherer, const Tally *tally) {
    Arena *arena = gatherer->arena;
    VALUE_EACH_ITEM (cause, tally->causes)
        merge(gatherer->digest, &(DigestCause){.id = field_text(arena, cause, "id"),
                                               .finding = field_text(arena, cause, "finding"),
                                               .replay = field_text(arena, cause, "replay"),
                                               .fails = field_flag(cause, "fails"),
                                               .count = field_integer(cause, "count"),
                                               .example = cause,
                                               .row = row_of(gatherer, cause)});
    MAP_EACH (entry, &gatherer->groups) {
        DigestCause *group = entry->value;
        if (is_explained(tally, group))
            continue;
        group->replay = replay_command(arena, tally, group->example);
        merge(gatherer->digest, group);
    }
}

static int rank_of(const DigestCause *cause) {
    return cause->fails && !cause->fuzz
               ? -1
               : cause_rank(string_of(cause->finding), cause->fails, cause->example);
}

void causes_sort(Digest *digest) {
    DigestCause **causes = digest->causes.items;
    for (size_t i = 1; i < digest->causes.count; i++) {
        DigestCause *cause = causes[i];
        size_t at = i;
        for (int rank = rank_of(cause); at > 0 && rank_of(causes[at - 1]) > rank; at--)
            causes[at] = causes[at - 1];
        causes[at] = cause;
    }
}
