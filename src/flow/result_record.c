#include "flow/result_record.h"

static const Value *sorted(Arena *arena, const Value *object) {
    if (value_count(object) < 2)
        return object;
    Value *copy = value_copy_shallow(arena, object);
    value_sort_members(copy);
    return copy;
}

static const Value *recorded_outputs(const Attempt *attempt) {
    bool has_outputs = attempt_succeeded(attempt) && !attempt->extraction_failed;
    return has_outputs && value_count(attempt->outputs) > 0 ? attempt->outputs : NULL;
}

static void add_exchange(Arena *arena, StepRecord *record, const Attempt *attempt) {
    if (attempt->request) {
        MessageRecord *request = message_of_request(arena, attempt->request);
        request->original_url = attempt->original_url;
        record->request = request;
    }
    if (attempt->response)
        record->response = message_of_response(
            arena, attempt->response, attempt->shown_body ? attempt->shown_body : attempt->body);
    record->outputs = sorted(arena, recorded_outputs(attempt));
}

static const SpecSideRecord *spec_side(Arena *arena, const Validation *validation) {
    SpecSideRecord *side = ARENA_NEW(arena, SpecSideRecord);
    LIST_EACH (const Violation, violation, &validation->violations)
        LIST_PUSH(arena, &side->errors,
                  (ViolationRecord){.path = violation->path, .message = violation->message});
    side->valid = side->errors.count == 0;
    side->compilation_warnings = validation->warnings;
    side->skipped = side->valid && validation->skip_reason;
    side->skip_reason = side->skipped ? validation->skip_reason : NULL;
    return side;
}

static SpecCheckRecord spec_check(Arena *arena, const Attempt *attempt, bool with_request) {
    if (!attempt->operation)
        return (SpecCheckRecord){0};
    return (SpecCheckRecord){
        .operation_id = attempt->operation->entry->name,
        .request = with_request ? spec_side(arena, &attempt->request_check) : NULL,
        .response =
            attempt->response ? spec_side(arena, &attempt->response_check.validation) : NULL};
}

StepRecord attempt_record(Arena *arena, const Attempt *attempt) {
    StepRecord record = {.start_time = instant_format(arena, attempt->started),
                         .duration_ms = attempt->duration / MILLISECOND,
                         .retry_count = (int64_t)attempt->retried_on.count,
                         .error = attempt->error,
                         .oas_validation = spec_check(arena, attempt, true)};
    add_exchange(arena, &record, attempt);
    return record;
}

static void add_display_outputs(Arena *arena, StepRecord *record, const StepResult *result) {
    LIST_EACH (const Output, output, &result->step->node->outputs) {
        const Value *value =
            output->display ? value_get(recorded_outputs(&result->last), output->name) : NULL;
        if (value)
            LIST_PUSH(arena, &record->display_outputs,
                      (DisplayOutput){.label = output->display,
                                      .name = output->name,
                                      .value = value_is_unset(value) ? NULL : value});
    }
}

static ValidationRecord validation_of(const StepResult *result) {
    ValidationRecord record = {.passed = result->assertions.count > 0,
                               .results = result->assertions};
    LIST_EACH (const AssertionRecord, entry, &result->assertions)
        record.passed &= entry->passed;
    return record;
}

static ClassificationRecord classification_of(const StepResult *result) {
    const Attempt *attempt = &result->last;
    if (attempt->category == CATEGORY_NONE || !result->message || result->only_checks_failed ||
        result->is_case)
        return (ClassificationRecord){0};
    return (ClassificationRecord){.category = error_category_name(attempt->category),
                                  .detail = result->message,
                                  .action = attempt->retry_refused ? "failed_fast" : "failed",
                                  .retry_attempt = (int64_t)attempt->retried_on.count};
}

static const ExpectationRecord *expectation_of(Arena *arena, const StepResult *result) {
    if (!result->expect_failure || !result->last.response)
        return NULL;
    ExpectationRecord record = {
        .expected = status_patterns_to_value(arena, &result->expect_failure->statuses),
        .actual = result->last.status,
        .actual_name = result->last.response->grpc_code,
        .passed = step_result_fails_as_expected(result)};
    return arena_duplicate(arena, &record, sizeof record);
}

IssueRecord step_result_known_issue(Arena *arena, const StepResult *result) {
    const KnownIssue *issue = result->step->known_issue;
    if (!issue || result->is_case)
        return (IssueRecord){0};
    bool expired = known_issue_days_left(issue, date_local(result->started)) < 0;
    return (IssueRecord){.until = date_format(arena, issue->until).bytes,
                         .reason = issue->reason,
                         .url = issue->url,
                         .applied = result->is_covered,
                         .expired = expired,
                         .resolved = result->verdict == VERDICT_PASSED && !expired};
}

static const BodyErrorRecord *body_error_of(Arena *arena, const BodyError *found) {
    if (!found)
        return NULL;
    BodyErrorRecord record = {.rule_path = found->rule->path.text,
                              .rule = error_rule_name(found->rule->kind),
                              .message = found->message,
                              .code = found->code,
                              .category = found->category,
                              .status = found->status,
                              .stale = found->rule->stale};
    return arena_duplicate(arena, &record, sizeof record);
}

/* All that counts and tables are made from. */
static StepRecord *record_without_exchange(Arena *arena, const StepResult *result) {
    const Attempt *attempt = &result->last;
    StepRecord *record = ARENA_NEW(arena, StepRecord);
    record->id = result->id;
    record->node = result->step->node->name;
    record->start_time = instant_format(arena, result->started);
    record->duration_ms = result->duration / MILLISECOND;
    record->error = result->is_case && attempt->extraction_failed ? NULL : attempt->error;
    record->warnings = result->warnings;
    record->validation = validation_of(result);
    record->oas_validation = spec_check(arena, attempt, !result->is_case);
    record->known_issue = step_result_known_issue(arena, result);
    record->error_classification = classification_of(result);
    record->expect_failure = expectation_of(arena, result);
    record->body_error = body_error_of(arena, attempt->body_error);
    record->retry_count = (int64_t)attempt->retried_on.count;
    record->retried_on = attempt->retried_on;
    record->iterations = result->iterations;
    record->repeat_stop = result->repeat_stop;
    if (!result->is_case)
        add_display_outputs(arena, record, result);
    return record;
}

StepRecord *step_result_outline(Arena *arena, const StepResult *result) {
    StepRecord *record = record_without_exchange(arena, result);
    const Response *response = result->last.response;
    if (response) {
        MessageRecord status = {.status = response->status, .grpc_code = response->grpc_code};
        record->response = arena_duplicate(arena, &status, sizeof status);
    }
    record->abridged = true;
    return record;
}

StepRecord *step_result_record(Arena *arena, const StepResult *result) {
    StepRecord *record = record_without_exchange(arena, result);
    const Template *template = result->step->node->template;
    add_exchange(arena, record, &result->last);
    record->inputs = sorted(arena, result->inputs);
    record->resolutions = result->resolutions;
    record->selections = result->selections;
    if (template && template->transform && result->last.outputs)
        record->transform_script = value_spelling(template->transform);
    return record;
}
