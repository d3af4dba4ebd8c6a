#include "flow/send.h"

#include "base/interrupt.h"
#include "flow/admit.h"
#include "flow/assertions.h"
#include "flow/request.h"
#include "flow/response.h"
#include "flow/retry.h"

void attempt_not_sent(Attempt *attempt, const char *reason) {
    attempt->failure = WIRE_NOT_SENT;
    attempt->category = CATEGORY_ADAPTER;
    attempt->error = reason;
}

static void mark_interrupted(Attempt *attempt) {
    attempt->failure = WIRE_INTERRUPTED;
    attempt->category = CATEGORY_NONE;
    attempt->error = "interrupted";
}

/* NULL if none holds this step back. */
static Budget *budget_of(const StepContext *context) {
    Budget *budget = context->flow->connection->budget;
    return budget && (budget->binds_plans || context->options->is_fuzzing) ? budget : NULL;
}

static Spending spending_of(const StepContext *context, const Budget *budget) {
    return context->options->as_cleanup || budget->is_closing ? SPEND_ON_CLEANUP : SPEND_ON_WORK;
}

/* Whether a request may be sent after that long. */
static bool fits_budget(const StepContext *context, Duration wait) {
    const Budget *budget = budget_of(context);
    if (!budget)
        return true;
    Spending spending = spending_of(context, budget);
    Duration now = clock_monotonic(), patience = budget_patience(budget, spending, now);
    return budget_allows(budget, spending, now + wait) && (patience == 0 || wait <= patience);
}

static void mark_over_budget(Attempt *attempt) {
    attempt->failure = WIRE_NOT_SENT;
    attempt->category = CATEGORY_NONE;
    attempt->error = "the budget has run out";
    attempt->is_over_budget = true;
}

bool attempt_pause(const StepContext *context, Attempt *attempt, Duration duration) {
    if (!fits_budget(context, duration))
        mark_over_budget(attempt);
    else if (interrupt_sleep(duration, context->options->tolerated_interrupts))
        return true;
    else
        mark_interrupted(attempt);
    return false;
}

/* Builds the request, or says in the attempt why there is none. */
static bool prepare(const StepContext *context, const Value *inputs, Credential *credential,
                    Attempt *attempt) {
    const StepOptions *options = context->options;
    Error error = {.arena = context->arena};
    Identity identity = request_identity(context);
    if (!credentials_get(context->arena, context->flow->connection->credentials, context->client,
                         &identity, options->tolerated_interrupts, credential, &error)) {
        attempt_not_sent(attempt, error_message(context->arena, &error));
        attempt->category = CATEGORY_AUTH;
    } else if (!request_build(context, inputs, credential, attempt, &error)) {
        attempt_not_sent(attempt, error_message(context->arena, &error));
    }
    if (interrupt_count() > options->tolerated_interrupts)
        mark_interrupted(attempt);
    return attempt->failure == WIRE_OK;
}

/* A redirect that the operation documents is its answer. `default` does not speak of redirects. */
static unsigned final_redirects(const Step *step, const OpenApiOperation *operation) {
    if (step->redirects != REDIRECTS_UNLESS_DOCUMENTED)
        return step->redirects == REDIRECTS_FOLLOWED ? 0 : ALL_REDIRECTS;
    unsigned statuses = 0;
    for (int status = 301; operation && status <= 308; status++) {
        const OpenApiResponse *documented = openapi_response(operation, status);
        if (documented && documented->low >= 300)
            statuses |= REDIRECT_BIT(status);
    }
    return statuses;
}

/* The shortest of the limits other than the client's own; 0 if there is none. */
static Duration timeout_of(const StepContext *context, Duration now) {
    const Budget *budget = budget_of(context);
    Duration left = context->options->deadline - now, shortest = 0;
    Duration limits[] = {context->options->timeout,
                         budget ? budget_patience(budget, spending_of(context, budget), now) : 0,
                         context->options->deadline == 0 ? 0
                         : left > MILLISECOND            ? left
                                                         : MILLISECOND};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i] > 0 && (shortest == 0 || limits[i] < shortest))
            shortest = limits[i];
    return shortest;
}

static void transmit(const StepContext *context, const Credential *credential, Attempt *attempt) {
    const StepOptions *options = context->options;
    Duration start = clock_monotonic(), usual = context->flow->connection->client.timeout;
    Budget *budget = budget_of(context);
    const OpenApiOperation *declared = node_operation(context->step->node);
    SendOptions send = {.sent = budget ? &budget->sent : NULL,
                        .timeout = timeout_of(context, start),
                        .purpose = options->as_case ? SEND_CASE : SEND_STEP,
                        .tolerated_interrupts = options->tolerated_interrupts,
                        .final_redirects = final_redirects(context->step, declared),
                        .may_stream = declared && declared->may_stream,
                        .proto = context->step->node->proto_types};
    LIST_EACH (const Header, header, &credential->headers) {
        const char *name = string_to_text(context->arena, header->name);
        LIST_PUSH(context->arena, &send.credential_headers, name);
    }
    Exchange exchange = client_send(context->arena, context->client, attempt->request, &send);
    context->result->requests += wire_failure_was_sent(exchange.failure);
    Duration end = clock_monotonic();
    if (budget)
        budget_note(budget, spending_of(context, budget), end - start,
                    exchange.response &&
                        error_category_of_status(exchange.response->status) != CATEGORY_TRANSIENT,
                    end);
    attempt->is_cut_short = exchange.failure == WIRE_TIMEOUT && send.timeout > 0 &&
                            send.timeout < (usual > 0 ? usual : DEFAULT_REQUEST_TIMEOUT);
    attempt->response = exchange.response;
    attempt->failure = exchange.failure;
    attempt->category = exchange.category;
    attempt->error = exchange.response ? NULL : exchange.reason;
}

/* A step that takes any 4xx is about something else, and a 401 would pass it untested. */
static bool expects_refusal(const ExpectFailure *expected, const Response *response) {
    return expected &&
           status_patterns_match(&expected->statuses, response->status, response->grpc_code) &&
           !status_patterns_match(&expected->statuses, 400, NULL);
}

/* Only an answer to the real credential says anything about its session. */
static bool session_has_ended(const StepContext *context, const Credential *credential,
                              const Attempt *attempt) {
    const Response *response = attempt->response;
    CaseAuth whose = context->options->auth;
    if (!response || !credential->session || whose == CASE_AUTH_NONE || whose == CASE_AUTH_WRONG ||
        !credential_is_intact(context->arena, credential, attempt->request))
        return false;
    const ExpectFailure *expected = context->result->expect_failure;
    CredentialAnswer answer = {.response = response,
                               .base_url = attempt->request->base_url,
                               .operation = context->step->node->name,
                               .is_case = context->options->as_case,
                               .is_expected = expects_refusal(expected, response)};
    return credentials_note_answer(context->flow->connection->credentials,
                                   request_identity(context).auth, credential, &answer);
}

static Attempt send_once(const StepContext *context, const Value *inputs) {
    for (int turn = 0;; turn++) {
        Credential credential = {0};
        Attempt attempt = {0};
        Passage passage;
        if (!fits_budget(context, 0))
            mark_over_budget(&attempt);
        if (attempt.is_over_budget || !prepare(context, inputs, &credential, &attempt) ||
            !admit_request(context, inputs, &attempt, &passage))
            return attempt;
        transmit(context, &credential, &attempt);
        bool is_final = !session_has_ended(context, &credential, &attempt) || turn > 0;
        if (attempt.response)
            response_read(context, inputs, &attempt);
        admit_conclude(&passage, &attempt);
        if (is_final)
            return attempt;
    }
}

/* Waits for the next try, if there is to be one. */
static bool await_retry(const StepContext *context, Attempt *attempt, size_t retries_made) {
    const StepOptions *options = context->options;
    RetryPolicy policy = {context->step->retry, context->result->expect_failure, options->as_case};
    RetryDecision decision =
        options->no_retries ? RETRY_NO : retry_decide(&policy, attempt, retries_made);
    attempt->retry_refused = decision == RETRY_REFUSED;
    if (decision != RETRY_YES)
        return false;
    Random jitter = random_unseeded();
    Duration wait = retry_backoff(retries_made + 1, random_fraction(&jitter));
    Duration hint = retry_hint(context->arena, attempt->response, clock_now());
    wait = hint > wait ? hint : wait;
    attempt->retry_refused = hint > LONGEST_RETRY_HINT;
    attempt->retry_was_late =
        !fits_budget(context, wait) ||
        (options->deadline != 0 && clock_monotonic() + wait >= options->deadline);
    return !attempt->retry_refused && !attempt->retry_was_late &&
           attempt_pause(context, attempt, wait);
}

Attempt send_with_retries(const StepContext *context, const Value *inputs) {
    Instant started = clock_now();
    Duration start = clock_monotonic();
    NameList retried_on = {0};
    Attempt attempt = send_once(context, inputs);
    while (await_retry(context, &attempt, retried_on.count)) {
        LIST_PUSH(context->arena, &retried_on, error_category_name(attempt.category));
        attempt = send_once(context, inputs);
    }
    attempt.started = started;
    attempt.duration = clock_monotonic() - start;
    attempt.retried_on = retried_on;
    response_check_spec(context, &attempt);
    if (!context->result->spec_violation && !context->options->as_case)
        context->result->spec_violation = attempt_spec_violation(context->arena, &attempt);
    return attempt;
}
