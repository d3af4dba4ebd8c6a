#include "flow/step.h"

#include "flow/assertions.h"
#include "flow/repeat.h"
#include "flow/request.h"
#include "flow/resolve.h"
#include "flow/send.h"

static const Value *find_output(void *state, const char *step, const char *output) {
    const StepContext *context = state;
    const StepResult *result = scope_find(context->scope, step_target(context->step, step));
    return result && result->has_outputs ? value_get(result->last.outputs, output) : NULL;
}

static String find_variable(void *state, const char *key) {
    const Flow *flow = ((const StepContext *)state)->flow;
    if (flow->connection->on_variable)
        flow->connection->on_variable(flow->connection->state, key);
    return string_of(environment_value(flow->instance->project->environment, key));
}

static const ExpectFailure *failure_expected(const StepContext *context) {
    const Step *step = context->step;
    if (context->options->as_case || context->options->as_cleanup)
        return NULL;
    if (step->expect_failure || step->role == STEP_VERIFICATION)
        return step->expect_failure;
    return context->route->expect_failure;
}

/* Completes a context that has its arguments, and gives the step its inputs. */
static bool begin(StepContext *context) {
    static const StepOptions as_planned = {0};
    Arena *arena = context->arena;
    const StepOptions *options = context->options ? context->options : &as_planned;
    StepResult *result = ARENA_NEW(arena, StepResult);
    context->options = options;
    context->result = result;
    context->route = flow_route(context->flow, context->step->node);
    *result = (StepResult){.step = context->step,
                           .id = options->id ? options->id : context->step->id,
                           .is_case = options->as_case,
                           .started = clock_now(),
                           .expect_failure = failure_expected(context)};
    context->expressions =
        (ExpressionScope){options->inputs, result->started, context, find_output, find_variable};
    if (options->inputs) {
        Value *inputs = value_copy_shallow(arena, options->inputs);
        if (options->forced_input)
            value_set(arena, inputs, string_of(options->forced_input), options->forced_value);
        if (options->as_cleanup)
            resolve_cleanup_defaults(context, inputs);
        result->inputs = inputs;
        return true;
    }
    Error error = {.arena = arena};
    if (!resolve_inputs(context, &error))
        attempt_not_sent(&result->last, error_message(arena, &error));
    return result->inputs != NULL;
}

static const char *describe_answer(Arena *arena, const Attempt *attempt) {
    const Response *response = attempt->response;
    const BodyError *found = attempt->body_error;
    if (response->grpc_code && !found)
        return text_format(arena, "returned status %s%s%s", response->grpc_code,
                           response->grpc_message.length > 0 ? ": " : "",
                           string_printable(arena, response->grpc_message));
    Buffer out = {.arena = arena};
    buffer_format(&out, "returned status %d", response->status);
    if (!found)
        return buffer_text(&out);
    if (found->status != 0)
        buffer_format(&out, " (as %d)", found->status);
    buffer_format(&out, " with an error at %s", text_quote(arena, found->rule->path.text));
    String details[] = {found->code, found->message};
    for (size_t i = 0; i < COUNT_OF(details); i++) {
        buffer_add_text(&out, details[i].length > 0 ? ": " : "");
        buffer_add_printable(&out, details[i]);
    }
    return buffer_text(&out);
}

static const char *unexpected_answer(Arena *arena, const StepResult *result) {
    const Attempt *attempt = &result->last;
    if (!result->expect_failure)
        return attempt_succeeded(attempt) ? NULL : describe_answer(arena, attempt);
    if (step_result_fails_as_expected(result))
        return NULL;
    NameList expected = {0};
    LIST_EACH (const StatusPattern, pattern, &result->expect_failure->statuses)
        LIST_PUSH(arena, &expected, string_printable(arena, value_spelling(pattern->written)));
    return text_format(arena, "%s, but was expected to fail with %s",
                       describe_answer(arena, attempt), names_join(arena, &expected, " or "));
}

static const char *failed_check(const StepContext *context) {
    Arena *arena = context->arena;
    const StepResult *result = context->result;
    bool is_strict = context->flow->connection->oas_mode == OAS_MODE_STRICT;
    const char *violation = is_strict && !result->expect_failure ? result->spec_violation : NULL;
    if (violation) {
        assertions_add_failure(context, "openapi", violation);
        return text_format(arena, "breaks the OpenAPI spec: %s", violation);
    }
    const char *failure = assertions_first_failure(arena, result);
    return failure ? text_format(arena, "failed an assertion: %s", failure) : NULL;
}

static void apply_known_issue(const StepContext *context) {
    StepResult *result = context->result;
    const KnownIssue *issue = context->step->known_issue;
    if (!issue || result->is_case || context->step->role == STEP_VERIFICATION)
        return;
    result->is_covered = known_issue_days_left(issue, date_local(result->started)) >= 0;
    if (!result->is_covered)
        result->message = text_format(context->arena, "%s (knownIssue expired %s)", result->message,
                                      date_format(context->arena, issue->until).bytes);
}

static void judge(const StepContext *context) {
    StepResult *result = context->result;
    const Attempt *attempt = &result->last;
    if (attempt->error) {
        result->verdict = attempt->failure == WIRE_INTERRUPTED ? VERDICT_ABORTED : VERDICT_ERROR;
        result->message = attempt->error;
        return;
    }
    result->message = unexpected_answer(context->arena, result);
    if (!result->message) {
        result->has_outputs = !result->expect_failure;
        result->message = failed_check(context);
        result->only_checks_failed = result->message != NULL;
    }
    if (result->message) {
        result->verdict = VERDICT_FAILED;
        apply_known_issue(context);
    }
}

static void send_and_assert(const StepContext *context) {
    StepResult *result = context->result;
    bool asserts = !context->options->as_case && !context->options->no_assertions;
    if (asserts && context->step->repeat) {
        const char *unfinished = repeat_run(context);
        if (unfinished)
            assertions_add_failure(context, "repeat", unfinished);
        asserts = attempt_succeeded(&result->last);
    } else {
        result->last = send_with_retries(context, result->inputs);
    }
    if (asserts && !result->last.error)
        assertions_run(context);
}

StepResult *step_run(Arena *arena, const Flow *flow, Client *client, const Scope *scope,
                     const Step *step, const StepOptions *options) {
    Duration start = clock_monotonic();
    StepContext context = {arena, flow, client, scope, step, options};
    if (begin(&context))
        send_and_assert(&context);
    judge(&context);
    context.result->duration = clock_monotonic() - start;
    return context.result;
}

StepResult *step_preview(Arena *arena, const Flow *flow, const Scope *scope, const Step *step,
                         const StepOptions *options) {
    StepContext context = {arena, flow, NULL, scope, step, options};
    Error error = {.arena = arena};
    if (begin(&context) && !request_build(&context, context.result->inputs, &(Credential){0},
                                          &context.result->last, &error))
        attempt_not_sent(&context.result->last, error_message(arena, &error));
    return context.result;
}
