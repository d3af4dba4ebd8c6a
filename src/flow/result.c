#include "flow/result.h"

#include "model/record.h"

bool step_result_fails_as_expected(const StepResult *result) {
    const Attempt *attempt = &result->last;
    return result->expect_failure && attempt->response &&
           status_patterns_match(&result->expect_failure->statuses, attempt->status,
                                 attempt->body_error ? NULL : attempt->response->grpc_code);
}

static const Value *sorted(Arena *arena, const Value *object) {
    if (value_count(object) < 2)
        return object;
    Value *copy = value_copy_shallow(arena, object);
    value_sort_members(copy);
    return copy;
}

static void add_count(Arena *arena, Value *record, const char *key, size_t count) {
    if (count > 0)
        value_add_integer(arena, record, key, (int64_t)count);
}

static void add_times(Arena *arena, Value *record, Instant started, Duration duration) {
    value_add_string(arena, record, "startTime", instant_format(arena, started));
    value_add_integer(arena, record, "durationMs", duration / MILLISECOND);
}

static const Value *recorded_outputs(const Attempt *attempt) {
    bool has_outputs = attempt_succeeded(attempt) && !attempt->extraction_failed;
    return has_outputs && value_count(attempt->outputs) > 0 ? attempt->outputs : NULL;
}

static void add_exchange(Arena *arena, Value *record, const Attempt *attempt) {
    if (attempt->request) {
        Value *request = record_of_request(arena, attempt->request);
        value_add_string(arena, request, "originalUrl", attempt->original_url);
        value_add(arena, record, "request", request);
    }
    if (attempt->response)
        value_add(arena, record, "response",
                  record_of_response(arena, attempt->response,
                                     attempt->shown_body ? attempt->shown_body : attempt->body));
    value_add(arena, record, "outputs", sorted(arena, recorded_outputs(attempt)));
}

static Value *spec_record(Arena *arena, const Attempt *attempt, bool with_request) {
    const OpenApiOperation *operation = attempt->operation;
    if (!operation)
        return NULL;
    Value *record = value_object(arena);
    value_add_text(arena, record, "operationId", operation->entry->name);
    if (with_request)
        value_add(arena, record, "request", validation_to_value(arena, &attempt->request_check));
    if (attempt->response)
        value_add(arena, record, "response",
                  validation_to_value(arena, &attempt->response_check.validation));
    return record;
}

Value *attempt_record(Arena *arena, const Attempt *attempt, size_t index) {
    Value *record = value_object(arena);
    value_add_integer(arena, record, "index", (int64_t)index);
    add_times(arena, record, attempt->started, attempt->duration);
    add_exchange(arena, record, attempt);
    add_count(arena, record, "retryCount", attempt->retried_on.count);
    value_add_text(arena, record, "error", attempt->error);
    value_add(arena, record, "oasValidation", spec_record(arena, attempt, true));
    return record;
}

static Value *display_record(Arena *arena, const StepResult *result) {
    Value *entries = NULL;
    LIST_EACH (const Output, output, &result->step->node->outputs) {
        const Value *value =
            output->display ? value_get(recorded_outputs(&result->last), output->name) : NULL;
        if (!value)
            continue;
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "label", output->display);
        value_add_text(arena, entry, "name", output->name);
        value_add(arena, entry, "value", value_is_unset(value) ? NULL : value);
        entries = entries ? entries : value_array(arena);
        value_push(arena, entries, entry);
    }
    return entries;
}

static Value *validation_record(Arena *arena, const Value *assertions) {
    if (!assertions)
        return NULL;
    bool passed = true;
    VALUE_EACH_ITEM (entry, assertions)
        passed &= value_is_true(value_get(entry, "passed"));
    Value *record = value_object(arena);
    value_add(arena, record, "passed", value_boolean(passed));
    value_add(arena, record, "results", assertions);
    return record;
}

static Value *classification_record(Arena *arena, const StepResult *result) {
    const Attempt *attempt = &result->last;
    if (attempt->category == CATEGORY_NONE || !result->message || result->only_checks_failed ||
        result->is_case)
        return NULL;
    Value *record = value_object(arena);
    value_add_text(arena, record, "category", error_category_name(attempt->category));
    value_add_text(arena, record, "detail", result->message);
    value_add_text(arena, record, "action", attempt->retry_refused ? "failed_fast" : "failed");
    value_add_integer(arena, record, "retryAttempt", (int64_t)attempt->retried_on.count);
    return record;
}

static Value *expectation_record(Arena *arena, const StepResult *result) {
    if (!result->expect_failure || !result->last.response)
        return NULL;
    Value *record = value_object(arena);
    value_add(arena, record, "expected",
              status_patterns_to_value(arena, &result->expect_failure->statuses));
    value_add_integer(arena, record, "actual", result->last.status);
    value_add_text(arena, record, "actualName", result->last.response->grpc_code);
    value_add(arena, record, "passed", value_boolean(step_result_fails_as_expected(result)));
    return record;
}

Value *step_result_known_issue(Arena *arena, const StepResult *result) {
    const KnownIssue *issue = result->step->known_issue;
    if (!issue || result->is_case)
        return NULL;
    bool expired = known_issue_days_left(issue, date_local(result->started)) < 0;
    Value *record = value_object(arena);
    value_add_string(arena, record, "until", date_format(arena, issue->until));
    value_add_text(arena, record, "reason", issue->reason);
    value_add_text(arena, record, "url", issue->url);
    value_add_flag(arena, record, "applied", result->is_covered);
    value_add_flag(arena, record, "expired", expired);
    value_add_flag(arena, record, "resolved", result->verdict == VERDICT_PASSED && !expired);
    return record;
}

static Value *body_error_record(Arena *arena, const BodyError *found) {
    if (!found)
        return NULL;
    Value *record = value_object(arena);
    value_add_text(arena, record, "rulePath", found->rule->path.text);
    value_add_text(arena, record, "rule", error_rule_name(found->rule->kind));
    value_add_string(arena, record, "message", found->message);
    value_add_string(arena, record, "code", found->code);
    value_add_string(arena, record, "category", found->category);
    add_count(arena, record, "status", (size_t)found->status);
    value_add_flag(arena, record, "stale", found->rule->stale);
    return record;
}

static void add_names(Arena *arena, Value *record, const char *key, const NameList *names) {
    if (names->count > 0)
        value_add(arena, record, key, value_names(arena, names));
}

Value *step_result_record(Arena *arena, const StepResult *result) {
    const Attempt *attempt = &result->last;
    const Template *template = result->step->node->template;
    Value *record = value_object(arena);
    value_add_text(arena, record, "stepId", result->id);
    value_add_text(arena, record, "node", result->step->node->name);
    add_times(arena, record, result->started, result->duration);
    value_add(arena, record, "inputs",
              result->inputs ? sorted(arena, result->inputs) : value_null());
    add_exchange(arena, record, attempt);
    if (template && template->transform && attempt->outputs)
        value_add_string(arena, record, "transformScript", value_spelling(template->transform));
    if (!result->is_case)
        value_add(arena, record, "displayOutputs", display_record(arena, result));
    value_add(arena, record, "validation", validation_record(arena, result->assertions));
    value_add(arena, record, "selections", result->selections);
    value_add(arena, record, "resolutions", result->resolutions);
    value_add(arena, record, "errorClassification", classification_record(arena, result));
    value_add(arena, record, "expectFailure", expectation_record(arena, result));
    value_add(arena, record, "knownIssue", step_result_known_issue(arena, result));
    value_add(arena, record, "responseBodyError", body_error_record(arena, attempt->body_error));
    value_add(arena, record, "oasValidation", spec_record(arena, attempt, !result->is_case));
    if (!result->is_case || !attempt->extraction_failed)
        value_add_text(arena, record, "error", attempt->error);
    add_count(arena, record, "retryCount", attempt->retried_on.count);
    add_names(arena, record, "retriedOn", &attempt->retried_on);
    value_add(arena, record, "iterations", result->iterations);
    value_add_text(arena, record, "repeatStop", result->repeat_stop);
    add_names(arena, record, "warnings", &result->warnings);
    return record;
}

const StepResult *step_result_keep(Arena *arena, const StepResult *result) {
    StepResult *kept = ARENA_NEW(arena, StepResult);
    *kept = (StepResult){
        .step = result->step,
        .id = text_copy(arena, result->id),
        .is_case = result->is_case,
        .inputs = value_copy(arena, result->inputs),
        .last = {.status = result->last.status, .outputs = value_copy(arena, result->last.outputs)},
        .verdict = result->verdict,
        .has_outputs = result->has_outputs,
        .only_checks_failed = result->only_checks_failed,
        .is_covered = result->is_covered,
    };
    return kept;
}
