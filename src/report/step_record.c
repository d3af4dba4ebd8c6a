#include "report/step_record.h"

#include "base/clock.h"
#include "base/map.h"
#include "model/curl_line.h"

const char *milliseconds_text(Arena *arena, int64_t milliseconds) {
    return duration_format(arena, milliseconds * MILLISECOND);
}

const char *step_id(const StepRecord *step) {
    return step->id ? step->id : step->node ? step->node : "";
}

const FuzzRecord *step_case(const StepRecord *step) {
    static const FuzzRecord none;
    return step->fuzz ? step->fuzz : &none;
}

String case_field(const FuzzRecord *fuzz) {
    if (fuzz->field)
        return string_of(fuzz->field);
    if (fuzz->input)
        return string_of(fuzz->input);
    String id = string_of(fuzz->id);
    return string_slice(id, 0, string_find_last_byte(id, '.'));
}

int64_t step_times(const StepRecord *step) {
    return step->times > 1 && step->times <= INT32_MAX ? step->times : 1;
}

const char *step_with_repeats(Arena *arena, const char *name, int64_t times) {
    name = text_printable(arena, name);
    return times > 1 ? text_format(arena, "%s and %zu like it", name, (size_t)times - 1) : name;
}

bool step_is_called(const StepRecord *step, const char *name) {
    return text_equal(step->id, name) || text_equal(step->node, name) ||
           text_equal(step_case(step)->id, name);
}

int step_status(const StepRecord *step) {
    return step->response ? (int)step->response->status : 0;
}

const char *step_status_text(Arena *arena, const StepRecord *step) {
    if (!step->response)
        return "";
    return step->response->grpc_code ? text_printable(arena, step->response->grpc_code)
                                     : text_format(arena, "%d", step_status(step));
}

Section step_section(const StepRecord *step) {
    if (step->fuzz || step->fuzz_setup)
        return SECTION_FUZZ;
    String id = string_of(step_id(step)), prefix = STRING("verify_");
    bool verifies =
        string_starts_with(id, prefix) &&
        string_starts_with(string_slice(id, prefix.length, NOT_FOUND), string_of(step->node));
    return verifies ? SECTION_VERIFICATION : SECTION_MAIN;
}

bool step_passed(const StepRecord *step) {
    if (step->fuzz)
        return !step->fuzz->fails;
    if (step->fuzz_setup)
        return !step->fuzz_setup_failed;
    if (step->error || step->failed || validation_failed(&step->validation))
        return false;
    if (step->expect_failure)
        return step->expect_failure->passed;
    return !step->body_error && step_status(step) < 400;
}

static String body_error_text(Arena *arena, const BodyErrorRecord *found) {
    const char *detail =
        string_printable(arena, found->message.length > 0 ? found->message : found->code);
    return string_format(arena, "error in the response body at %s%s%s",
                         text_printable(arena, found->rule_path), *detail ? ": " : "", detail);
}

String step_failure(Arena *arena, const StepRecord *step) {
    const ExpectationRecord *expectation = step->expect_failure;
    if (step_passed(step))
        return STRING("");
    if (step->fuzz)
        return string_of(step->fuzz->finding);
    if (step->error)
        return string_of(step->error);
    if (expectation && !expectation->passed)
        return string_format(arena, "expected status %s, got %s",
                             value_printable(arena, expectation->expected),
                             step_status_text(arena, step));
    if (!expectation && step_status(step) >= 400)
        return string_format(arena, "status %d", step_status(step));
    if (!expectation && step->body_error)
        return body_error_text(arena, step->body_error);
    StringList reasons = step_failed_assertions(arena, step);
    if (reasons.count == 0)
        reasons = step_spec_violations(arena, step);
    return reasons.count > 0 ? reasons.items[0] : STRING("failed");
}

StringList step_failed_assertions(Arena *arena, const StepRecord *step) {
    StringList lines = {0};
    LIST_EACH (const AssertionRecord, result, &step->validation.results)
        if (!result->passed && !result->skipped)
            LIST_PUSH(arena, &lines,
                      string_format(arena, "%s: %s", string_of(result->type).bytes,
                                    string_of(result->message).bytes));
    return lines;
}

static void add_violations(Arena *arena, StringList *lines, const char *name,
                           const SpecSideRecord *side) {
    if (!side)
        return;
    LIST_EACH (const ViolationRecord, violation, &side->errors) {
        const char *path = text_printable(arena, violation->path);
        LIST_PUSH(arena, lines,
                  string_format(arena, "%s%s%s: %s", name, *path ? " " : "", path,
                                string_of(violation->message).bytes));
    }
}

StringList step_spec_violations(Arena *arena, const StepRecord *step) {
    StringList lines = {0};
    add_violations(arena, &lines, "request", step->oas_validation.request);
    add_violations(arena, &lines, "response", step->oas_validation.response);
    return lines;
}

const char *skip_text(Arena *arena, const SkipRecord *skip) {
    const char *why =
        text_equal(skip->reason, "released")
            ? text_format(arena, "released by %s", text_printable(arena, skip->released_by))
            : text_format(arena, "when %s is false", string_printable(arena, skip->when));
    return skip->cleanup_for ? text_format(arena, "skipped: %s (for %s)", why,
                                           text_printable(arena, skip->cleanup_for))
                             : text_format(arena, "skipped: %s", why);
}

const char *case_result_text(Arena *arena, const StepRecord *step, const char *finding) {
    if (text_equal(finding, "not-sent"))
        return text_format(arena, "not sent: %s", text_printable(arena, step->error));
    if (!step->response)
        return "no response";
    const char *status = step_status_text(arena, step);
    if (step->body_error && step->body_error->status)
        status = text_format(arena, "%s (as %d)", status, (int)step->body_error->status);
    return step->later ? text_format(arena, "%s, then %s", status,
                                     case_result_text(arena, step->later, NULL))
                       : status;
}

const char *step_curl_line(Arena *arena, const StepRecord *step) {
    const MessageRecord *request = step->least_request ? step->least_request : step->request;
    return request && !request->body_cut ? curl_line(arena, request, step_case(step)) : NULL;
}

const char *cause_note(Arena *arena, const CauseRecord *cause) {
    return text_printable(arena, cause->note ? cause->note : step_case(&cause->example)->note);
}

const char *cause_trace_text(Arena *arena, const CauseRecord *cause, size_t width) {
    const TraceRecord *trace = cause->trace;
    if (!trace)
        return "";
    const char *location = string_printable(arena, trace->location), *shown = location;
    while (strlen(shown) > width && strchr(shown, '/'))
        shown = strchr(shown, '/') + 1;
    const char *message = string_printable(arena, trace->message);
    return text_format(arena, "%s%s%s: %s%s%s", shown == location ? "" : ".../", shown,
                       trace->library ? " (a library's)" : "",
                       string_printable(arena, trace->exception), *message ? ": " : "", message);
}

const char *cause_places_text(Arena *arena, const CauseRecord *cause, size_t width) {
    enum { FIELDS_NAMED = 3 };
    if (cause->places.count < 2)
        return "";
    Map operations = {0};
    LIST_EACH (const PlaceRecord, place, &cause->places) {
        const char *operation = text_printable(arena, place->operation);
        NameList *fields = MAP_OBTAIN(arena, &operations, string_of(operation), NameList);
        if (place->field)
            names_add_unique(arena, fields, text_printable(arena, place->field));
    }
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < operations.count; i++) {
        NameList fields = *(const NameList *)operations.entries[i].value;
        size_t unnamed =
            width < SIZE_MAX && fields.count > FIELDS_NAMED ? fields.count - FIELDS_NAMED : 0;
        fields.count -= unnamed;
        size_t before = out.length;
        buffer_format(&out, "%s%s", i > 0 ? ", " : "", operations.entries[i].key.bytes);
        if (fields.count > 0)
            buffer_format(&out, " (%s%s)", names_join(arena, &fields, ", "),
                          unnamed > 0 ? text_format(arena, " and %zu more", unnamed) : "");
        if (i == 0 || out.length <= width)
            continue;
        out.length = before;
        buffer_format(&out, " and %zu more operation%s", operations.count - i,
                      text_plural(operations.count - i));
        break;
    }
    return buffer_text(&out);
}
