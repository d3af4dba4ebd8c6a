#include "flow/retry.h"

#include <math.h>

#include "data/number.h"

enum { DEFAULT_RETRIES = 3, TOO_MANY_REQUESTS = 429 };

/* An error in a body has its own category and also that of the status it stands for. */
static bool is_in_category(const Attempt *attempt, ErrorCategory category) {
    return attempt->category == category || error_category_of_status(attempt->status) == category;
}

static bool rules_match(const RetryRules *rules, const Attempt *attempt) {
    LIST_EACH (const RetryRule, rule, rules) {
        bool matches = rule->category != CATEGORY_NONE
                           ? is_in_category(attempt, rule->category)
                           : status_pattern_matches(&rule->status, attempt->status,
                                                    attempt_grpc_code(attempt));
        if (matches)
            return true;
    }
    return false;
}

static bool block_allows(const Retry *block, const Attempt *attempt) {
    if (rules_match(&block->fail_on, attempt))
        return false;
    if (block->on.count > 0)
        return rules_match(&block->on, attempt);
    return is_in_category(attempt, CATEGORY_TRANSIENT) ||
           is_in_category(attempt, CATEGORY_TIMEOUT) || is_in_category(attempt, CATEGORY_SERVER);
}

RetryDecision retry_decide(const RetryPolicy *policy, const Attempt *attempt, size_t retries_made) {
    const Retry *block = policy->block;
    bool is_throttled = attempt->status == TOO_MANY_REQUESTS;
    if (attempt->category == CATEGORY_NONE || (policy->is_case && (!block || !is_throttled)))
        return RETRY_NO;
    if (policy->expect_failure || !block) {
        bool is_expected = policy->expect_failure &&
                           status_patterns_match(&policy->expect_failure->statuses, attempt->status,
                                                 attempt_grpc_code(attempt));
        size_t most = block && block->max == 0 ? 0 : DEFAULT_RETRIES;
        return is_throttled && !is_expected && retries_made < most ? RETRY_YES : RETRY_NO;
    }
    if (retries_made >= (size_t)block->max)
        return RETRY_NO;
    return block_allows(block, attempt) ? RETRY_YES : RETRY_REFUSED;
}

Duration retry_backoff(size_t number, double jitter) {
    Duration wait = number > 5 ? 10 * SECOND : (250 * MILLISECOND) << number;
    return (Duration)((double)wait * (0.75 + jitter / 2));
}

/* By the server's own clock if it tells the time, since ours may differ. */
static int64_t seconds_until(Arena *arena, String date, const Response *response, Instant now) {
    int64_t then, server_now;
    String sent;
    if (!http_date_parse(arena, date, &then))
        return 0;
    bool is_dated = response_header(arena, response, STRING("Date"), &sent) &&
                    http_date_parse(arena, sent, &server_now);
    return then - (is_dated ? server_now : now / SECOND);
}

Duration retry_hint(Arena *arena, const Response *response, Instant now) {
    String text;
    if (!response || (!response_header(arena, response, STRING("Retry-After"), &text) &&
                      (response->status != TOO_MANY_REQUESTS ||
                       !response_header(arena, response, STRING("RateLimit-Reset"), &text))))
        return 0;
    text = string_trim(text);
    int64_t seconds = number_is_decimal(text) && number_is_whole(text)
                          ? (int64_t)fmax(0, fmin(number_to_double(text), INT32_MAX))
                          : seconds_until(arena, text, response, now);
    /* Any hint this long ends the retries, so its size no longer matters. */
    if (seconds > HOUR / SECOND)
        return HOUR;
    return seconds > 0 ? seconds * SECOND : 0;
}
