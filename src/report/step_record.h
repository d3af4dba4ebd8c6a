/* step_record.h: what a step record says, in the words that every output uses. Text that these
 * functions return is printable, unless it is a String. */
#ifndef AAT_REPORT_STEP_RECORD_H
#define AAT_REPORT_STEP_RECORD_H

#include "model/event.h"

const char *milliseconds_text(Arena *arena, int64_t milliseconds);

/* `id`, else `node`; never NULL. */
const char *step_id(const StepRecord *step);

/* Its `fuzz`; an empty record if it is no case. */
const FuzzRecord *step_case(const StepRecord *step);

/* What a case varies: its input, or the path of its field. */
String case_field(const FuzzRecord *fuzz);

/* How many steps the record stands for: 1, unless the archive only counted others like it. */
int64_t step_times(const StepRecord *step);

/* `name`, or "`name` and 4 like it" for a record with `times` 5. */
const char *step_with_repeats(Arena *arena, const char *name, int64_t times);

/* Whether `name` is its ID, its node's or its case's. */
bool step_is_called(const StepRecord *step, const char *name);

/* 0 without a response. */
int step_status(const StepRecord *step);

/* The status, as a name for gRPC; "" without a response. */
const char *step_status_text(Arena *arena, const StepRecord *step);

/* Never SECTION_CLEANUP, which only the record's place in the archive tells. */
Section step_section(const StepRecord *step);

bool step_passed(const StepRecord *step);

/* Why it did not pass, in a few words; empty if it did. For a case, its finding. */
String step_failure(Arena *arena, const StepRecord *step);

/* `<type>: <message>` for each failed assertion. */
StringList step_failed_assertions(Arena *arena, const StepRecord *step);

/* `<side> <path>: <message>` for each way in which the exchange breaks the spec. */
StringList step_spec_violations(Arena *arena, const StepRecord *step);

/* `skipped: released by ...` or `skipped: when ...` for a skip record. */
const char *skip_text(Arena *arena, const SkipRecord *skip);

/* What came back: a status, `200 (as 400)`, `no response` or `not sent: <reason>`.
 * The later step of a cause's example adds `, then 500`. */
const char *case_result_text(Arena *arena, const StepRecord *step, const char *finding);

/* NULL if it has no request, or not all of it. */
const char *step_curl_line(Arena *arena, const StepRecord *step);

/* What confirming and narrowing learned of a cause, else the note on its case; may be "". */
const char *cause_note(Arena *arena, const CauseRecord *cause);

/* "app/cart.py:12: KeyError: 'k'"; "" without a trace. A long path keeps its last `width` bytes. */
const char *cause_trace_text(Arena *arena, const CauseRecord *cause, size_t width);

/* "addItem (body.sku, body.note), editItem (body.sku) and 3 more operations", in about `width`
 * bytes; "" for a cause with one place. */
const char *cause_places_text(Arena *arena, const CauseRecord *cause, size_t width);

#endif
