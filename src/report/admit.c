#include "report/admit.h"

#include "base/file.h"
#include "base/utf8.h"
#include "report/step_record.h"

#define EXPECTED_CASE_BODY_BYTES MEGABYTE

/* No less than the length of its compact JSON, but for escapes. */
static size_t rough_size(const Value *value) {
    if (value_has_text(value))
        return value->text.length + 3;
    size_t size = 6;
    VALUE_EACH_ITEM (item, value)
        size += rough_size(item);
    VALUE_EACH_MEMBER (member, value)
        size += member->key.length + 3 + rough_size(member->value);
    return size;
}

/* After redaction, so that no cut leaves half a secret. */
static const MessageRecord *cut_body(Arena *arena, const MessageRecord *message) {
    if (!message || rough_size(message->body) <= EXPECTED_CASE_BODY_BYTES)
        return message;
    String bytes = message_body(arena, message);
    if (bytes.length <= EXPECTED_CASE_BODY_BYTES)
        return message;
    MessageRecord *cut = arena_duplicate(arena, message, sizeof *message);
    cut->body = value_string(arena, utf8_truncate(bytes, EXPECTED_CASE_BODY_BYTES));
    cut->body_text = cut->body_base64 = STRING("");
    cut->body_cut = true;
    cut->body_bytes = (int64_t)bytes.length;
    return cut;
}

static void admit_step(Arena *arena, Redactor *redactor, Event *event) {
    StepRecord *step = redact_record(arena, redactor, &step_record_type, event->step);
    if (step->fuzz && !step->fuzz->finding) {
        step->request = cut_body(arena, step->request);
        step->response = cut_body(arena, step->response);
    }
    /* Nothing else in the record says so when, for one, a strict spec check failed the step. */
    step->failed = !event->passed && event->section != SECTION_FUZZ && step_passed(step);
    event->step = step;
    event->passed = step_passed(step);
    event->plan_step = event->plan_step ? redact_document(arena, redactor, event->plan_step) : NULL;
    event->base_url = STRING("");
}

Event event_admit(Arena *arena, Redactor *redactor, const Event *event) {
    Event admitted = *event;
    admitted.text = redact_text(arena, redactor, event->text);
    admitted.metadata = redact_record(arena, redactor, &run_metadata_type, event->metadata);
    admitted.skip = redact_record(arena, redactor, &skip_record_type, event->skip);
    admitted.ending = redact_record(arena, redactor, &run_ending_type, event->ending);
    if (event->step)
        admit_step(arena, redactor, &admitted);
    if (event->cause) {
        CauseRecord *cause = redact_record(arena, redactor, &cause_record_type, event->cause);
        cause->curl = step_curl_line(arena, &cause->example);
        admitted.cause = cause;
    }
    return admitted;
}
