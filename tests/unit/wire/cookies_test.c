#include "unit.h"

#include "base/random.h"
#include "wire/auth/cookies.h"
#include "wire/auth/lifetime.h"
#include "wire/client.h"

/* 2001-09-09T01:46:40Z */
#define NOW 1e9

TEST(reads_what_a_server_sets) {
    static const struct {
        const char *text, *value, *path;
        int seconds; /* -1 if it is removed */
    } rows[] = {
        {"a=1", "1", "", 0},
        {" a = \"x=y\" ;path=/v1; Secure", "\"x=y\"", "/v1", 0},
        {"a=1; Path=v1; max-age=3", "1", "", 3},
        {"a=1; Max-Age=3; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "1", "", 3},
        {"a=1; Expires=Sun, 09-Sep-2001 01:47:40 GMT", "1", "", 60},
        {"a=1; Max-Age=soon; Expires=never", "1", "", 0},
        {"a=1; Max-Age=9223372036854775807", "1", "", 0},
        {"a=e30.eyJleHAiOjEwMDAwMDAwMDV9.c2ln", "e30.eyJleHAiOjEwMDAwMDAwMDV9.c2ln", "", 5},
        {"a=1; Max-Age=0", "1", "", -1},
        {"a=", "", "", -1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Cookie cookie;
        assert_true(cookie_parse(arena, string_of(rows[i].text), NOW, &cookie));
        assert_string_is(cookie.value, rows[i].value);
        assert_string_is(cookie.path, rows[i].path);
        assert_int_equal(cookie.is_removed ? -1 : cookie.lifetime / SECOND, rows[i].seconds);
    }
}

TEST(a_path_covers_whole_segments) {
    Cookie cookie = {.path = STRING("/api")};
    assert_true(cookie_goes_to(&cookie, STRING("/api")) &&
                cookie_goes_to(&cookie, STRING("/api/a")));
    assert_false(cookie_goes_to(&cookie, STRING("/apix")) || cookie_goes_to(&cookie, STRING("/")));
}

TEST(a_secure_cookie_does_not_leave_tls) {
    Address address = {.tls = true, .host = STRING("shop.test")};
    Cookie cookie;
    assert_true(cookie_parse(arena, STRING("a=1; secure"), NOW, &cookie));
    assert_true(cookie_bind(&cookie, &address));
    address.tls = false;
    assert_false(cookie_suits(&cookie, &address));
}

TEST(whatever_is_taken_goes_back_as_one_cookie) {
    static const char *const pieces[] = {"a", "=", ";",  " ",       "\r\n", "\"", "Path",
                                         "/", ".", "-1", "Max-Age", "\xff", ","};
    Random random = random_derive(1, STRING("cookies"), 0);
    for (int round = 0; round < 5000; round++) {
        Buffer text = {.arena = arena};
        for (int i = 0; i < 8; i++)
            buffer_add_text(&text, pieces[random_next(&random) % COUNT_OF(pieces)]);
        Cookie cookie;
        if (!cookie_parse(arena, buffer_string(&text), NOW, &cookie))
            continue;
        Header pair = {cookie.name, cookie.value};
        String header = cookie_header_of(arena, &(Headers){.items = &pair, .count = 1});
        Headers back = cookie_header_pairs(arena, header);
        assert_true(wire_header_is_valid(PROTOCOL_HTTP, STRING("Cookie"), header));
        assert_true(back.count == 1 && string_equal(back.items[0].value, cookie.value));
    }
}

TEST(an_answer_tells_its_end_in_many_ways) {
    static const struct {
        const char *body;
        int seconds;
    } rows[] = {
        {"{expires_in: 3, refresh_expires_in: 1}", 3},
        {"{data: {expiresIn: '7'}}", 7},
        {"{expiresAt: '2001-09-09T01:47:40Z'}", 60},
        {"{expires: 1000000009}", 9},
        {"{expiry: 1000000009000}", 9},
        {"{expires_at: 5, expiresIn: never}", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(lifetime_of_answer(arena, unit_value(arena, rows[i].body), NOW) / SECOND,
                         rows[i].seconds);
}

TEST(renewal_comes_30_seconds_or_a_third_before_the_end) {
    assert_int_equal(lifetime_renewal_time(0, HOUR), HOUR - 30 * SECOND);
    assert_int_equal(lifetime_renewal_time(SECOND, 3 * SECOND), 3 * SECOND);
    assert_int_equal(lifetime_renewal_time(SECOND, 0), INT64_MAX);
}

TEST(the_server_s_clock_counts_where_ours_differs) {
    Response response = {0};
    headers_set(arena, &response.headers, STRING("Date"), STRING("Sun, 09 Sep 2001 01:46:40 GMT"));
    Instant then = (Instant)NOW * SECOND;
    assert_true(lifetime_server_time(arena, &response, then + SECOND / 2) == NOW + 0.5);
    assert_true(lifetime_server_time(arena, &response, then + HOUR) == NOW + 1);
    assert_true(lifetime_server_time(arena, &response, then - HOUR) == NOW + 1);
}

RUN_TESTS(CASE(reads_what_a_server_sets), CASE(a_path_covers_whole_segments),
          CASE(a_secure_cookie_does_not_leave_tls), CASE(whatever_is_taken_goes_back_as_one_cookie),
          CASE(an_answer_tells_its_end_in_many_ways),
          CASE(renewal_comes_30_seconds_or_a_third_before_the_end),
          CASE(the_server_s_clock_counts_where_ours_differs))
