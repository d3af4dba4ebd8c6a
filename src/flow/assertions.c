#include "flow/assertions.h"

#include "base/excerpt.h"
#include "data/json.h"

enum { LONGEST_VALUE_SHOWN = 200 };

typedef enum { CHECK_FAILED, CHECK_PASSED, CHECK_SKIPPED } CheckState;

typedef struct {
    CheckState state;
    const char *message;
} Check;

static const char *show(Arena *arena, const Value *value) {
    String text = json_encode(arena, value);
    String shown = excerpt_of(text, LONGEST_VALUE_SHOWN);
    return text_format(arena, "%s%s", string_printable(arena, shown),
                       shown.length < text.length ? "..." : "");
}

static Check failed_with(Arena *arena, const Error *error) {
    return (Check){CHECK_FAILED, error_message(arena, error)};
}

static Check check_status(const StepContext *context, const Assertion *assertion) {
    Arena *arena = context->arena;
    const Attempt *attempt = &context->result->last;
    if (!assertion->expect)
        return (Check){CHECK_FAILED, "a status assertion needs `expect`"};
    if (context->result->expect_failure && assertion_expects_success(assertion))
        return (Check){CHECK_SKIPPED, "an override expects this step to fail"};
    const char *expected = string_printable(arena, value_spelling(assertion->expect));
    const char *code = attempt_grpc_code(attempt);
    const char *actual = code ? code : text_format(arena, "%d", attempt->status);
    if (assertion->status.grpc_code && !attempt->response->grpc_code)
        return (Check){CHECK_FAILED, text_format(arena, "expected the gRPC status %s, got HTTP %s",
                                                 expected, actual)};
    if (status_pattern_matches(&assertion->status, attempt->status, code))
        return (Check){CHECK_PASSED, text_format(arena, "status is %s", actual)};
    return (Check){CHECK_FAILED,
                   text_format(arena, "expected status %s, got %s", expected, actual)};
}

static Check check_equals(const StepContext *context, const Assertion *assertion,
                          const Value *actual) {
    Arena *arena = context->arena;
    const char *path = text_quote(arena, assertion->path.text);
    const Value *expected = assertion->value.written ? assertion->value.written : value_null();
    Error error = {.arena = arena};
    if (assertion->value.expression)
        expected =
            expression_evaluate(arena, assertion->value.expression, &context->expressions, &error);
    if (!expected)
        return failed_with(arena, &error);
    if (actual && value_equal(actual, expected))
        return (Check){CHECK_PASSED,
                       text_format(arena, "field %s equals %s", path, show(arena, expected))};
    return (Check){CHECK_FAILED,
                   text_format(arena, "field %s: expected %s, got %s", path, show(arena, expected),
                               actual ? show(arena, actual) : "nothing")};
}

static Check check_field(const StepContext *context, const Assertion *assertion,
                         const Value *subject) {
    Arena *arena = context->arena;
    if (!assertion->path.text)
        return (Check){CHECK_FAILED, "this assertion needs `path`"};
    const Value *value = subject ? json_path_get(arena, assertion->path.compiled, subject) : NULL;
    if (assertion->type == ASSERTION_FIELD_EQUALS)
        return check_equals(context, assertion, value);
    const char *state = !value                  ? "is missing"
                        : value_is_unset(value) ? "is null"
                        : assertion->type == ASSERTION_FIELD_EXISTS
                            ? "exists"
                            : text_format(arena, "is present: %s", show(arena, value));
    bool holds = value_is_unset(value) == (assertion->type == ASSERTION_FIELD_ABSENT);
    return (Check){
        holds ? CHECK_PASSED : CHECK_FAILED,
        text_format(arena, "field %s %s", text_quote(arena, assertion->path.text), state)};
}

/* The fields that a predicate read, so that a failure can be understood without the archive. */
static const char *show_fields(Arena *arena, const Predicate *predicate, const Value *subject) {
    NameList shown = {0};
    LIST_EACH (const char *const, field, predicate_fields(predicate)) {
        const Value *value = subject;
        for (String rest = string_of(*field), key; string_next_piece(&rest, '.', &key);)
            value = value_lookup(value, key);
        if (value)
            LIST_PUSH(arena, &shown, text_format(arena, "%s is %s", *field, show(arena, value)));
    }
    return shown.count > 0 ? text_format(arena, " (%s)", names_join(arena, &shown, ", ")) : "";
}

static Check check_predicate(const StepContext *context, const Assertion *assertion,
                             const Value *subject) {
    Arena *arena = context->arena;
    if (!assertion->predicate)
        return (Check){CHECK_FAILED, "a predicate assertion needs `expr`"};
    if (!value_is(subject, VALUE_OBJECT))
        return (Check){CHECK_FAILED, "the response is not a JSON object"};
    Error error = {.arena = arena};
    bool holds;
    const Predicate *predicate =
        predicate_expand(arena, assertion->predicate, &context->expressions, &error);
    if (!predicate)
        return failed_with(arena, &error);
    const char *text = string_printable(arena, predicate_text(predicate));
    if (!predicate_test(predicate, subject, &holds, &error)) {
        error_wrap(&error, 0, NO_LOCATION, "%s", text);
        return failed_with(arena, &error);
    }
    if (holds)
        return (Check){CHECK_PASSED, text_format(arena, "%s is true", text)};
    return (Check){CHECK_FAILED, text_format(arena, "%s is false%s", text,
                                             show_fields(arena, predicate, subject))};
}

/* The violations that may fail a step. */
typedef struct {
    const Violation *first;
    size_t count;
} Breaches;

static Breaches breaches_of(const Validation *validation) {
    Breaches breaches = {0};
    LIST_EACH (const Violation, violation, &validation->violations)
        if (violation->kind == VIOLATION_OF_CONTENT && breaches.count++ == 0)
            breaches.first = violation;
    return breaches;
}

static const char *describe_breaches(Arena *arena, const Violation *first, size_t count) {
    const char *text = violation_text(arena, first);
    return count > 1 ? text_format(arena, "%s (and %zu more)", text, count - 1) : text;
}

static Check check_schema(const StepContext *context) {
    const ResponseCheck *check = &context->result->last.response_check;
    const Validation *validation = &check->validation;
    Breaches breaches = breaches_of(validation);
    if (breaches.first)
        return (Check){CHECK_FAILED,
                       describe_breaches(context->arena, breaches.first, breaches.count)};
    if (check->body_checked && !validation->skip_reason)
        return (Check){CHECK_PASSED, "the response fits its schema"};
    return (Check){CHECK_SKIPPED, validation->skip_reason ? validation->skip_reason
                                                          : "the response was not validated"};
}

static Check check_assertion(const StepContext *context, const Assertion *assertion) {
    const Attempt *attempt = &context->result->last;
    bool reads_body = assertion->raw || !attempt->outputs || attempt->extraction_failed;
    const Value *subject = reads_body ? attempt->body : attempt->outputs;
    switch (assertion->type) {
    case ASSERTION_STATUS:
        return check_status(context, assertion);
    case ASSERTION_FIELD_EXISTS:
    case ASSERTION_FIELD_ABSENT:
    case ASSERTION_FIELD_EQUALS:
        return check_field(context, assertion, subject);
    case ASSERTION_PREDICATE:
        return check_predicate(context, assertion, subject);
    case ASSERTION_SCHEMA:
        return check_schema(context);
    case ASSERTION_UNSET:
        break;
    }
    return (Check){CHECK_FAILED, "this assertion has no type"};
}

void assertions_run(const StepContext *context) {
    LIST_EACH (const Assertion, assertion, &context->step->assertions) {
        Check check = check_assertion(context, assertion);
        LIST_PUSH(context->arena, &context->result->assertions,
                  (AssertionRecord){.type = assertion_type_name(assertion->type),
                                    .message = check.message,
                                    .passed = check.state != CHECK_FAILED,
                                    .skipped = check.state == CHECK_SKIPPED,
                                    .raw = assertion->raw,
                                    .path = assertion->path.text,
                                    .expr = assertion->predicate
                                                ? predicate_text(assertion->predicate)
                                                : STRING("")});
    }
}

void assertions_add_failure(const StepContext *context, const char *type, const char *message) {
    LIST_PUSH(context->arena, &context->result->assertions,
              (AssertionRecord){.type = type, .message = message});
}

const char *assertions_first_failure(Arena *arena, const StepResult *result) {
    LIST_EACH (const AssertionRecord, entry, &result->assertions)
        if (!entry->passed)
            return text_format(arena, "%s: %s", entry->type, entry->message);
    return NULL;
}

const char *attempt_spec_violation(Arena *arena, const Attempt *attempt) {
    Breaches request = breaches_of(&attempt->request_check);
    Breaches response = breaches_of(&attempt->response_check.validation);
    const Violation *first = request.first ? request.first : response.first;
    if (!first)
        return NULL;
    return text_format(arena, "%s %s", request.first ? "request" : "response",
                       describe_breaches(arena, first, request.count + response.count));
}
