#include "report/formats/causes.h"

#include <inttypes.h>

#include "flow/signature.h"
#include "model/case.h"
#include "model/curl_line.h"
#include "model/records/message.h"
#include "model/status.h"

static void add_lines(Arena *arena, NameList *lines, const char *prefix, StringList texts) {
    LIST_EACH (const String, text, &texts)
        names_add_unique(arena, lines,
                         text_format(arena, "%s%s", prefix, string_printable(arena, *text)));
}

NameList step_problems(Arena *arena, const StepRecord *step, const CauseRecord *cause) {
    NameList lines = {0};
    const FuzzRecord *fuzz = step->fuzz;
    const char *trace = cause ? cause_trace_text(arena, cause, SIZE_MAX) : "";
    const char *places = cause ? cause_places_text(arena, cause, SIZE_MAX) : "";
    if (*trace)
        LIST_PUSH(arena, &lines, trace);
    if (*places)
        names_add_unique(arena, &lines, text_format(arena, "in %s", places));
    String failure = fuzz ? string_of(step->error) : step_failure(arena, step);
    if (failure.length > 0)
        LIST_PUSH(arena, &lines, string_printable(arena, failure));
    add_lines(arena, &lines, "", step_failed_assertions(arena, step));
    add_lines(arena, &lines, "", step_spec_violations(arena, step));
    if (fuzz && text_equal(fuzz->finding, "accepted-invalid"))
        LIST_EACH (const char *const, violation, &fuzz->spec_violations)
            LIST_PUSH(arena, &lines,
                      text_format(arena, "request %s", text_printable(arena, *violation)));
    return lines;
}

static String finding_of(const Event *event) {
    const FuzzRecord *fuzz = event->step->fuzz;
    if (fuzz)
        return string_of(fuzz->finding);
    /* A copy that fails shows as its case's finding. */
    if (event->passed || event->section == SECTION_FUZZ)
        return STRING("");
    if (event->section != SECTION_CLEANUP)
        return STRING("step-failed");
    bool was_gone = status_is_missing(step_status(event->step));
    return was_gone ? STRING("") : STRING("cleanup-failed");
}

/* Two plans may get one status from one operation for different reasons. */
static String failure_and_reason(Arena *arena, const StepRecord *step) {
    String failure = step_failure(arena, step);
    if (step_status(step) < 400)
        return failure;
    const MessageRecord *recorded = step->response;
    const Value *message =
        recorded->grpc_message.length > 0 ? value_string(arena, recorded->grpc_message) : NULL;
    Response response = {.body = message_body(arena, recorded)};
    Attempt attempt = {.response = &response,
                       .status = step_status(step),
                       .body = value_count(recorded->body) > 0 ? recorded->body : message};
    return string_concat(arena, failure,
                         string_of(signature_of(arena, &attempt, step->inputs, NULL).text));
}

const char *step_cause_id(Arena *arena, const Event *event) {
    String finding = finding_of(event);
    if (finding.length == 0)
        return NULL;
    if (event->step->cause)
        return text_printable(arena, event->step->cause);
    const FuzzRecord *fuzz = event->step->fuzz;
    String detail = fuzz ? case_field(fuzz) : failure_and_reason(arena, event->step);
    /* Cases that were never tried have one cause, whatever their field. */
    if (string_is(finding, "not-sent") || string_is(finding, "throttled") ||
        event->section == SECTION_CLEANUP)
        detail = STRING("");
    String key = string_format(arena, "%s %s %d %s", text_printable(arena, event->step->node),
                               string_printable(arena, finding), step_status(event->step),
                               string_printable(arena, detail));
    return text_format(arena, "%016" PRIx64, string_hash(key));
}

static size_t request_size(Arena *scratch, const StepRecord *example) {
    /* It would show no request at all. */
    if (example->abridged)
        return SIZE_MAX;
    const MessageRecord *request = message_or_empty(example->request);
    return request->url.length + message_body(scratch, request).length;
}

static bool step_fails_run(const Event *event) {
    return !event->passed && event->section != SECTION_CLEANUP && !event->step->known_issue.applied;
}

void causes_add_step(Arena *scratch, CauseGatherer *gatherer, const Event *event, size_t row) {
    Arena *arena = gatherer->arena;
    const char *id = step_cause_id(scratch, event);
    if (!id)
        return;
    DigestCause *group = map_get_text(&gatherer->groups, id);
    if (!group) {
        group = ARENA_NEW(arena, DigestCause);
        group->id = text_copy(arena, id);
        group->finding = string_printable(arena, finding_of(event));
        map_put_text(arena, &gatherer->groups, group->id, group);
    }
    group->count += step_times(event->step);
    group->fails |= step_fails_run(event);
    if (!group->example ||
        request_size(scratch, event->step) < request_size(scratch, group->example)) {
        group->example = record_copy(arena, &step_record_type, event->step);
        group->row = row;
    }
}

/* Fills in the words, which the example decides. */
static void describe(Arena *arena, DigestCause *cause) {
    const CauseRecord *recorded = cause->recorded;
    const StepRecord *example = cause->example;
    cause->operation = text_printable(arena, recorded ? recorded->operation : example->node);
    cause->sent = example->fuzz ? case_describe(arena, example->fuzz) : "";
    cause->result = case_result_text(arena, example, cause->finding);
    cause->note = recorded ? cause_note(arena, recorded)
                           : text_printable(arena, example->fuzz ? example->fuzz->note
                                                                 : example->known_issue.reason);
    const char *marks[] = {recorded && recorded->confirmed ? "confirmed" : NULL,
                           recorded && recorded->flaky ? "flaky" : NULL,
                           recorded && recorded->known ? "known" : NULL,
                           example->known_issue.applied ? "known issue" : NULL};
    cause->marks = (NameList){0};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (marks[i])
            LIST_PUSH(arena, &cause->marks, marks[i]);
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
    cause->recorded = record_copy(arena, &cause_record_type, found->recorded);
    cause->example = cause->recorded ? &cause->recorded->example
                                     : record_copy(arena, &step_record_type, found->example);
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

static const char *replay_command(Arena *arena, const Tally *tally, const StepRecord *example) {
    const FuzzRecord *fuzz = step_case(example);
    /* Without a plan file, or for a deep case, only the fuzzer knows the command. */
    const NameList *arguments = &tally->metadata.replay_arguments;
    if (arguments->count == 0 || fuzz->family)
        return "";
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "aat run plan");
    LIST_EACH (const char *const, argument, arguments)
        shell_add_word(&out, string_of(*argument));
    add_option(&out, "fuzz", string_of(fuzz->target));
    add_option(&out, "fuzz-input", string_of(fuzz->input));
    add_option(&out, "fuzz-case", string_of(fuzz->id));
    add_option(&out, "seed", value_to_text(arena, tally_deciding_seed(tally)));
    return buffer_text(&out);
}

/* The row of a recorded case that has this cause. */
static size_t row_of(const CauseGatherer *gatherer, const CauseRecord *cause) {
    const DigestCause *own = map_get(&gatherer->groups, string_of(cause->id));
    if (own)
        return own->row;
    MAP_EACH (entry, &gatherer->groups) {
        const DigestCause *group = entry->value;
        if (text_equal(cause->finding, group->finding) &&
            text_equal(step_case(group->example)->target, step_case(&cause->example)->target))
            return group->row;
    }
    return NOT_FOUND;
}

void causes_end_run(CauseGatherer *gatherer, const Tally *tally) {
    Arena *arena = gatherer->arena;
    LIST_EACH (const CauseRecord, cause, &tally->causes)
        merge(gatherer->digest, &(DigestCause){.id = text_printable(arena, cause->id),
                                               .finding = text_printable(arena, cause->finding),
                                               .replay = text_printable(arena, cause->replay),
                                               .fails = cause->fails,
                                               .count = cause->count,
                                               .recorded = cause,
                                               .example = &cause->example,
                                               .row = row_of(gatherer, cause)});
    MAP_EACH (entry, &gatherer->groups) {
        DigestCause *group = entry->value;
        if (tally_has_cause_of(tally, string_of(group->finding)))
            continue;
        group->replay = replay_command(arena, tally, group->example);
        merge(gatherer->digest, group);
    }
}

static int64_t rank_of(const void *item) {
    const DigestCause *cause = *(DigestCause *const *)item;
    return cause->fails && !cause->example->fuzz
               ? -1
               : cause_rank(cause->finding, cause->fails, cause->recorded);
}

void causes_sort(Digest *digest) {
    LIST_SORT_BY(&digest->causes, rank_of);
}
