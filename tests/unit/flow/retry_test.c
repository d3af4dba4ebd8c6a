#include "flow/retry.h"

#include "unit.h"

TEST(the_wait_doubles_up_to_ten_seconds_give_or_take_a_quarter) {
    static const Duration waits[] = {500, 1000, 2000, 4000, 8000, 10000, 10000};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        assert_int_equal(retry_backoff(i + 1, 0.5), waits[i] * MILLISECOND);
        assert_int_equal(retry_backoff(i + 1, 0), waits[i] * MILLISECOND * 3 / 4);
        assert_true(retry_backoff(i + 1, 0.999) < waits[i] * MILLISECOND * 5 / 4);
    }
    assert_int_equal(retry_backoff(1000, 0.5), 10 * SECOND);
}

TEST(a_trailer_gives_a_hint_too) {
    Response response = {.status = 503, .grpc_code = "UNAVAILABLE"};
    LIST_PUSH(arena, &response.trailers, (Header){STRING("retry-after"), STRING("7")});
    assert_int_equal(retry_hint(arena, &response, 0), 7 * SECOND);
}

TEST(a_date_is_measured_by_the_server_s_clock) {
    Response response = {.status = 503};
    headers_set(arena, &response.headers, STRING("Retry-After"),
                STRING("Thu, 01 Jan 1970 02:00:04 GMT"));
    assert_int_equal(retry_hint(arena, &response, 2 * HOUR + SECOND), 3 * SECOND);
    headers_set(arena, &response.headers, STRING("Date"), STRING("Thu, 01 Jan 1970 02:00:00 GMT"));
    assert_int_equal(retry_hint(arena, &response, 0), 4 * SECOND);
    assert_int_equal(retry_hint(arena, &response, 9 * HOUR), 4 * SECOND);
}

static RetryDecision decide(RetryRule *rule, const Attempt *attempt) {
    Retry block = {.max = 1, .on = {rule, rule != NULL}};
    return retry_decide(&(RetryPolicy){.block = &block}, attempt, 0);
}

TEST(a_network_failure_is_retried_only_if_asked_for) {
    const Attempt attempt = {.category = CATEGORY_NETWORK};
    assert_int_equal(decide(NULL, &attempt), RETRY_REFUSED);
    assert_int_equal(decide(&(RetryRule){CATEGORY_NETWORK}, &attempt), RETRY_YES);
}

TEST(a_grpc_name_retries_only_that_code) {
    RetryRule rule = {0};
    assert_true(status_pattern_parse(value_text(arena, "ABORTED"), &rule.status));
    Response response = {.status = 409, .grpc_code = "ABORTED"};
    const Attempt attempt = {.response = &response, .status = 409, .category = CATEGORY_CLIENT};
    assert_int_equal(decide(&rule, &attempt), RETRY_YES);
    response.grpc_code = "ALREADY_EXISTS";
    assert_int_equal(decide(&rule, &attempt), RETRY_REFUSED);
}

RUN_TESTS(CASE(the_wait_doubles_up_to_ten_seconds_give_or_take_a_quarter),
          CASE(a_trailer_gives_a_hint_too), CASE(a_date_is_measured_by_the_server_s_clock),
          CASE(a_network_failure_is_retried_only_if_asked_for),
          CASE(a_grpc_name_retries_only_that_code))
