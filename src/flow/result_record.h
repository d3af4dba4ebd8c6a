/* result_record.h: a step's result as the archive holds it. A record borrows from its result. */
#ifndef AAT_FLOW_RESULT_RECORD_H
#define AAT_FLOW_RESULT_RECORD_H

#include "flow/result.h"

/* The caller may set more members. A case's has no check of its request against the spec, and no
 * `error` for outputs that could not be extracted. */
StepRecord *step_result_record(Arena *arena, const StepResult *result);

/* The same, `abridged`. It costs a small part of the whole, and most cases need no more. */
StepRecord *step_result_outline(Arena *arena, const StepResult *result);

/* For one request of a repeated step. */
StepRecord attempt_record(Arena *arena, const Attempt *attempt);

/* Its `until` is NULL if the step has none. */
IssueRecord step_result_known_issue(Arena *arena, const StepResult *result);

#endif
