#include "report/step_record.h"

#include "base/clock.h"
#include "base/map.h"

const char *field_text(Arena *arena, const Value *record, const char *key) {
    return string_printable(arena, value_to_text(arena, value_get(record, key)));
}

int64_t field_integer(const Value *record, const char *key) {
    int64_t number = value_as_integer(value_get(record, key), 0);
    /* No count or duration is this large, and sums of what a damaged file holds must not wrap. */
    return number < 0 || number > INT32_MAX ? 0 : number;
}

void field_carry(Arena *arena, Value *to, const char *new_key, const Value *from, const char *key) {
    const Value *value = value_get(from, key);
    bool is_false = value_is(value, VALUE_BOOLEAN) && !value->boolean;
    if (!value_is_empty(value) && !is_false && value_as_integer(value, 1) != 0)
        value_add(arena, to, new_key, value);
}

void field_add_count(Arena *arena, Value *to, const char *key, int64_t count) {
    if (count != 0)
        value_add_integer(arena, to, key, count);
}

const char *milliseconds_text(Arena *arena, int64_t milliseconds) {
    return duration_format(arena, milliseconds * MILLISECOND);
}

const Value *step_id(const Value *step) {
    const Value *id = value_get(step, "stepId");
    return value_is_empty(id) ? value_get(step, "node") : id;
}

int64_t step_milliseconds(const Value *step) {
    return field_integer(step, value_get(step, "durationMs") ? "durationMs" : "duration_ms");
}

int step_status(const Value *step) {
    return (int)field_integer(value_get(step, "response"), "status");
}

const char *step_status_text(Arena *arena, const Value *step) {
    const Value *response = value_get(step, "response");
    return field_text(arena, response, value_get(response, "grpcCode") ? "grpcCode" : "status");
}

Section step_section(const Value *step) {
    if (value_get(step, "fuzz") || value_get(step, "fuzzSetup"))
        return SECTION_FUZZ;
    String id = value_as_string(step_id(step)), prefix = STRING("verify_");
    bool verifies =
        string_starts_with(id, prefix) &&
        string_starts_with(string_slice(id, prefix.length, NOT_FOUND), field_string(step, "node"));
    return verifies ? SECTION_VERIFICATION : SECTION_MAIN;
}

static bool is_unmet(const Value *check) {
    return value_is(check, VALUE_OBJECT) && !field_flag(check, "passed");
}

bool step_passed(const Value *step) {
    const Value *fuzz = value_get(step, "fuzz");
    if (fuzz)
        return !field_flag(fuzz, "fails");
    if (value_get(step, "fuzzSetup"))
        return !field_flag(step, "fuzzSetupFailed");
    if (field_string(step, "error").length > 0 || field_flag(step, "failed") ||
        is_unmet(value_get(step, "validation")))
        return false;
    const Value *expectation = value_get(step, "expectFailure");
    if (expectation)
        return !is_unmet(expectation);
    return !value_get(step, "responseBodyError") && step_status(step) < 400;
}

static String body_error_text(Arena *arena, const Value *body_error) {
    const char *detail = field_text(arena, body_error, "message");
    if (!*detail)
        detail = field_text(arena, body_error, "code");
    return string_format(arena, "error in the response body at %s%s%s",
                         field_text(arena, body_error, "rulePath"), *detail ? ": " : "", detail);
}

String step_failure(Arena *arena, const Value *step) {
    if (step_passed(step))
        return STRING("");
    if (value_get(step, "fuzz"))
        return field_string(value_get(step, "fuzz"), "finding");
    if (field_string(step, "error").length > 0)
        return field_string(step, "error");
    const Value *expectation = value_get(step, "expectFailure");
    if (is_unmet(expectation))
        return string_format(arena, "expected status %s, got %s",
                             field_text(arena, expectation, "expected"),
                             step_status_text(arena, step));
    if (!expectation && step_status(step) >= 400)
        return string_format(arena, "status %d", step_status(step));
    if (!expectation && value_get(step, "responseBodyError"))
        return body_error_text(arena, value_get(step, "responseBodyError"));
    StringList reasons = step_failed_assertions(arena, step);
    if (reasons.count == 0)
        reasons = step_spec_violations(arena, step);
    return reasons.count > 0 ? reasons.items[0] : STRING("failed");
}

static String labelled(Arena *arena, String label, String text) {
    return string_concat(arena, string_concat(arena, label, STRING(": ")), text);
}

StringList step_failed_assertions(Arena *arena, const Value *step) {
    StringList lines = {0};
    VALUE_EACH_ITEM (result, value_get(value_get(step, "validation"), "results"))
        if (is_unmet(result) && !field_flag(result, "skipped"))
            LIST_PUSH(
                arena, &lines,
                labelled(arena, field_string(result, "type"), field_string(result, "message")));
    return lines;
}

StringList step_spec_violations(Arena *arena, const Value *step) {
    static const char *const sides[] = {"request", "response"};
    StringList lines = {0};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const Value *side = value_get(value_get(step, "oasValidation"), sides[i]);
        VALUE_EACH_ITEM (violation, value_get(side, "errors")) {
            String place =
                string_format(arena, "%s %s", sides[i], field_text(arena, violation, "path"));
            LIST_PUSH(arena, &lines,
                      labelled(arena, string_trim(place), field_string(violation, "message")));
        }
    }
    return lines;
}

const char *skip_text(Arena *arena, const Value *skip) {
    const char *why =
        string_is(field_string(skip, "reason"), "released")
            ? text_format(arena, "released by %s", field_text(arena, skip, "releasedBy"))
            : text_format(arena, "when %s is false", field_text(arena, skip, "when"));
    const char *owner = field_text(arena, skip, "cleanupFor");
    return *owner ? text_format(arena, "skipped: %s (for %s)", why, owner)
                  : text_format(arena, "skipped: %s", why);
}

const char *case_result_text(Arena *arena, const Value *step, String finding) {
    if (string_is(finding, "not-sent"))
        return text_format(arena, "not sent: %s", field_text(arena, step, "error"));
    if (!value_get(step, "response"))
        return "no response";
    int64_t effective = field_integer(value_get(step, "responseBodyError"), "status");
    const char *status = step_status_text(arena, step);
    if (effective)
        status = text_format(arena, "%s (as %d)", status, (int)effective);
    const Value *later = value_get(step, "later");
    return later ? text_format(arena, "%s, then %s", status,
                               case_result_text(arena, later, STRING("")))
                 : status;
}

const char *cause_note(Arena *arena, const Value *cause) {
    return field_text(arena, value_get(cause, "note") ? cause : value_get(cause, "case"), "note");
}

const char *cause_trace_text(Arena *arena, const Value *cause, size_t width) {
    const Value *trace = value_get(cause, "trace");
    if (!trace)
        return "";
    const char *location = field_text(arena, trace, "location"), *shown = location;
    while (strlen(shown) > width && strchr(shown, '/'))
        shown = strchr(shown, '/') + 1;
    const char *message = field_text(arena, trace, "message");
    return text_format(arena, "%s%s%s: %s%s%s", shown == location ? "" : ".../", shown,
                       field_flag(trace, "library") ? " (a library's)" : "",
                       field_text(arena, trace, "exception"), *message ? ": " : "", message);
}

const char *cause_places_text(Arena *arena, const Value *cause, size_t width) {
    enum { FIELDS_NAMED = 3 };
    const Value *places = value_get(cause, "places");
    Map operations = {0};
    VALUE_EACH_ITEM (place, value_count(places) > 1 ? places : NULL) {
        const char *operation = field_text(arena, place, "operation");
        if (!map_get_text(&operations, operation))
            map_put_text(arena, &operations, operation, ARENA_NEW(arena, NameList));
        if (value_get(place, "field"))
            names_add_unique(arena, map_get_text(&operations, operation),
                             field_text(arena, place, "field"));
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
