#include "report/admit.h"

#include "base/file.h"
#include "base/utf8.h"
#include "model/curl_line.h"
#include "model/record.h"
#include "report/step_record.h"

#define EXPECTED_CASE_BODY_BYTES MEGABYTE

static const Value *with_member(Arena *arena, const Value *object, const char *key,
                                const Value *value) {
    Value *copy = value_copy_shallow(arena, object);
    value_set(arena, copy, string_of(key), value);
    return copy;
}

/* No less than the length of its compact JSON, but for escapes. */
static size_t rough_size(const Value *value) {
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_NUMBER))
        return value->text.length + 3;
    size_t size = 6;
    VALUE_EACH_ITEM (item, value)
        size += rough_size(item);
    VALUE_EACH_MEMBER (member, value)
        size += member->key.length + 3 + rough_size(member->value);
    return size;
}

/* After redaction, so that no cut leaves half a secret. */
static const Value *cut_body(Arena *arena, const Value *step, const char *side) {
    const Value *message = value_get(step, side);
    if (rough_size(value_get(message, "body")) <= EXPECTED_CASE_BODY_BYTES)
        return step;
    String bytes = record_body(arena, message);
    if (bytes.length <= EXPECTED_CASE_BODY_BYTES)
        return step;
    Value *cut = value_copy_shallow(arena, message);
    value_set(arena, cut, STRING("body"),
              value_string(arena, utf8_truncate(bytes, EXPECTED_CASE_BODY_BYTES)));
    value_set(arena, cut, STRING("bodyText"), NULL);
    value_set(arena, cut, STRING("bodyBase64"), NULL);
    value_add_flag(arena, cut, "bodyCut", true);
    value_add_integer(arena, cut, "bodyBytes", (int64_t)bytes.length);
    return with_member(arena, step, side, cut);
}

static void admit_step(Arena *arena, Event *event) {
    const Value *fuzz = value_get(event->data, "fuzz");
    if (fuzz && !value_get(fuzz, "finding"))
        event->data = cut_body(arena, cut_body(arena, event->data, "request"), "response");
    /* Nothing else in the record says so when, for one, a strict spec check failed the step. */
    if (!event->passed && event->section != SECTION_FUZZ && step_passed(event->data))
        event->data = with_member(arena, event->data, "failed", value_boolean(true));
    event->passed = step_passed(event->data);
}

Event event_admit(Arena *arena, Redactor *redactor, const Event *event) {
    Event admitted = *event;
    admitted.text = redact_text(arena, redactor, event->text);
    admitted.data = redact_record(arena, redactor, event->data);
    admitted.plan_step = redact_record(arena, redactor, event->plan_step);
    admitted.base_url = STRING("");
    if (event->kind == EVENT_STEP_FINISHED)
        admit_step(arena, &admitted);
    const Value *least = value_get(admitted.data, "leastRequest");
    const Value *request = least ? least : value_get(admitted.data, "request");
    if (event->kind == EVENT_FUZZ_CAUSE && request) {
        const char *line = curl_line(arena, request, value_get(admitted.data, "case"));
        admitted.data = with_member(arena, admitted.data, "curl", value_text(arena, line));
    }
    return admitted;
}
