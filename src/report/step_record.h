/* step_record.h: what a step record says, in the words that every output uses. Text that these
 * functions return is printable, unless it is a String. */
#ifndef AAT_REPORT_STEP_RECORD_H
#define AAT_REPORT_STEP_RECORD_H

#include "model/event.h"

/* Shorthands for reading any record: empty, zero or false for a key that is absent. */
static inline String field_string(const Value *record, const char *key) {
    return value_as_string(value_get(record, key));
}

static inline bool field_flag(const Value *record, const char *key) {
    return value_is_true(value_get(record, key));
}

const char *field_text(Arena *arena, const Value *record, const char *key);
int64_t field_integer(const Value *record, const char *key);

/* Adds the member `key` of `from` to `to` as `new_key`, unless it is empty, zero or false. */
void field_carry(Arena *arena, Value *to, const char *new_key, const Value *from, const char *key);

/* Adds a count unless it is zero. */
void field_add_count(Arena *arena, Value *to, const char *key, int64_t count);

const char *milliseconds_text(Arena *arena, int64_t milliseconds);

/* `stepId`, else `node`. */
const Value *step_id(const Value *step);
int64_t step_milliseconds(const Value *step);

/* 0 without a response. */
int step_status(const Value *step);

/* The status, as a name for gRPC; "" without a response. */
const char *step_status_text(Arena *arena, const Value *step);

/* Never SECTION_CLEANUP, which only the record's place in the archive tells. */
Section step_section(const Value *step);

bool step_passed(const Value *step);

/* Why it did not pass, in a few words; empty if it did. For a case, its finding. */
String step_failure(Arena *arena, const Value *step);

/* `<type>: <message>` for each failed assertion. */
StringList step_failed_assertions(Arena *arena, const Value *step);

/* `<side> <path>: <message>` for each way in which the exchange breaks the spec. */
StringList step_spec_violations(Arena *arena, const Value *step);

/* `skipped: released by ...` or `skipped: when ...` for a skip record. */
const char *skip_text(Arena *arena, const Value *skip);

/* What came back: a status, `200 (as 400)`, `no response` or `not sent: <reason>`.
 * `step` may also be a cause, whose later step adds `, then 500`. */
const char *case_result_text(Arena *arena, const Value *step, String finding);

/* What confirming and narrowing learned of a cause, else the note on its case; may be "". */
const char *cause_note(Arena *arena, const Value *cause);

/* "app/cart.py:12: KeyError: 'k'"; "" without a trace. A long path keeps its last `width` bytes. */
const char *cause_trace_text(Arena *arena, const Value *cause, size_t width);

/* "addItem (body.sku, body.note), editItem (body.sku) and 3 more operations", in about `width`
 * bytes; "" for a cause with one place. */
const char *cause_places_text(Arena *arena, const Value *cause, size_t width);

#endif
