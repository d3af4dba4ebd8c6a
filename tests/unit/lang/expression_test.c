#include "lang/rows.h"

#include <stdlib.h>
#include <time.h>

#include "base/regex.h"
#include "lang/expression.h"

static const Value *read_output(void *state, const char *step, const char *output) {
    return value_get(value_get(state, step), output);
}

static String read_env(void *state, const char *key) {
    (void)state;
    return string_of(text_equal(key, "DESK") ? "{{north}}" : "");
}

/* 2030-03-30T23:30:00Z. In the zone that is set, it is already the day that the clocks go forward.
 */
static ExpressionScope scope_of(Arena *arena, const char *inputs) {
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    const Value *steps =
        json_parse(arena,
                   STRING("{\"join\":{\"credit\":\"10.00\",\"fee\":19.90,\"ok\":true,\"none\":null,"
                          "\"list\":[1],\"map\":{},\"id\":9007199254740993}}"),
                   NULL);
    return (ExpressionScope){unit_value(arena, inputs ? inputs : "{}"), 1901143800 * SECOND,
                             (void *)steps, read_output, read_env};
}

static const char *expand(Arena *arena, const Row *row, Error *error) {
    ExpressionScope scope = scope_of(arena, row->data);
    const Value *value = expression_expand(arena, value_text(arena, row->text), &scope, error);
    return value ? json_encode(arena, value).bytes : NULL;
}

#define GIVES(text, result)                                                                        \
    { text, NULL, result }

TEST(the_clock_gives_a_local_date_a_utc_time_and_seconds) {
    CHECK_ROWS(expand, GIVES("{{today}}", "\"2030-03-31\""),
               GIVES("{{today+1 day}}", "\"2030-04-01\""),
               GIVES("{{ today - 31 DAYS }}", "\"2030-02-28\""),
               GIVES("{{now}}", "\"2030-03-30T23:30:00Z\""),
               GIVES("{{now + 1 day}}", "\"2030-03-31T23:30:00Z\""),
               GIVES("{{now - 90 Minutes}}", "\"2030-03-30T22:00:00Z\""),
               GIVES("{{unixtime}}", "1901143800"), GIVES("{{unixtime + 2 hours}}", "1901151000"),
               GIVES("{{unixtime - 1 second}}", "1901143799"),
               GIVES("{{today + 2 hours}}", "error: only by days"),
               GIVES("{{now + 5}}", "error: needs a unit"),
               GIVES("{{now + 9999999 days}}", "error: outside the years"));
}

static void assert_fresh(Arena *arena, const char *text, const char *pattern) {
    Error error = {.arena = arena};
    Row row = {text_format(arena, "%s %s", text, text)};
    String first, second;
    string_cut(value_as_string(unit_value(arena, expand(arena, &row, &error))), ' ', &first,
               &second);
    const Regex *regex = regex_compile(arena, string_of(pattern), REGEX_RE2, NO_LOCATION, &error);
    assert_int_equal(regex_match(regex, first), REGEX_MATCH);
    assert_false(string_equal(first, second));
}

TEST(uuid_and_random_are_new_at_each_occurrence) {
    assert_fresh(arena, "{{uuid}}",
                 "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$");
    assert_fresh(arena, "{{random 64}}", "^[0-9a-z]{64}$");
    assert_fresh(arena, "{{random 20 digits}}", "^[0-9]{20}$");
    assert_fresh(arena, "{{random 20 upper}}", "^[A-Z]{20}$");
    CHECK_ROWS(expand, GIVES("{{random 0}}", "error: 1 to 64"),
               GIVES("{{random 65}}", "error: 1 to 64"), {"{{random}}", "{random: 4}", "4"});
}

TEST(a_reference_gives_an_input_of_any_type_or_a_scalar_output) {
    CHECK_ROWS(expand, {"{{x}}", "{x: [1, {a: b}]}", "[1,{\"a\":\"b\"}]"},
               {"{{x}}", "{x: null}", "error: unset"}, GIVES("{{x}}", "error: unset"),
               GIVES("{{join.fee}}", "19.90"), GIVES("{{join.ok}}", "true"),
               GIVES("{{join.none}}", "error: is null"), GIVES("{{join.list}}", "error: a list"),
               GIVES("{{join.map}}", "error: a mapping"), GIVES("{{join.x}}", "error: no output"),
               GIVES("{{env.OTHER}}", "error: OTHER is not set"));
}

TEST(an_offset_depends_on_the_type_of_its_base) {
    CHECK_ROWS(expand, {"{{x + 21 days}}", "{x: '2032-02-08'}", "\"2032-02-29\""},
               {"{{x - 48 hours}}", "{x: '2030-01-01'}", "\"2029-12-30\""},
               {"{{x + 1 hour}}", "{x: '2030-01-01'}", "error: whole days"},
               {"{{x + 1}}", "{x: '2030-01-01'}", "error: without a unit"},
               {"{{x + 1 minute}}", "{x: 100}", "160"}, {"{{x-1}}", "{x: 100}", "99"},
               {"{{x-0.5}}", "{x: 100}", "99.5"}, {"{{x + 0.2}}", "{x: 0.1}", "0.3"},
               {"{{x + 1 day}}", "{x: 1.5}", "error: with a unit"},
               {"{{x + 0.25}}", "{x: '7.5'}", "\"7.75\""}, {"{{x - 8}}", "{x: '+7.5'}", "\"-0.5\""},
               GIVES("{{join.credit - 2.50}}", "\"7.50\""),
               GIVES("{{join.id + 1}}", "9007199254740994"),
               {"{{x + 1 day}}", "{x: '7'}", "error: with a unit"},
               {"{{x + 1 day}}", "{x: '2030-01-01T00:00:00Z'}", "error: with a unit"},
               {"{{x + 1}}", "{x: true}", "error: without a unit"});
}

TEST(one_expression_keeps_its_type_and_several_pieces_are_text) {
    CHECK_ROWS(expand, {"{{ n }}", "{n: 5}", "5"}, {" {{n}}", "{n: 5}", "\" 5\""},
               {"{{n}}{{n}}", "{n: 5}", "\"55\""},
               {"n={{n}}", "{n: 1e21}", "\"n=1000000000000000000000\""},
               {"x{{n}}", "{n: [1, a]}", "\"x[1,\\\"a\\\"]\""}, GIVES("}} {", "\"}} {\""));
}

TEST(a_result_is_not_scanned_again) {
    CHECK_ROWS(expand, GIVES("{{env.DESK}}", "\"{{north}}\""), {"{{x}}!", "{x: '{{'}", "\"{{!\""});
}

TEST(values_are_expanded_at_every_depth_and_keys_are_not) {
    Error error = {.arena = arena};
    ExpressionScope scope = scope_of(arena, "{n: 5}");
    const Value *value = unit_value(arena, "{'{{n}}': [1, {b: '{{n}}'}], c: d}");
    assert_json_is(expression_expand(arena, value, &scope, &error),
                   "{\"{{n}}\":[1,{\"b\":5}],\"c\":\"d\"}");
    assert_json_is(value_at(value_get(value, "{{n}}"), 1), "{\"b\":\"{{n}}\"}");
}

TEST(a_malformed_expression_names_its_cause) {
    CHECK_ROWS(expand, GIVES("{{today", "error: unclosed"), GIVES("{{ }}", "error: it is empty"),
               GIVES("{{a + {{b}}}}", "error: an offset is a number"),
               GIVES("{{a + b}}", "error: an offset is a number"),
               GIVES("{{a + 1 day + 1 day}}", "error: at most one offset"),
               GIVES("{{my-step.id}}", "error: contains \"-\""),
               GIVES("{{a.b.c}}", "error: cannot reach inside"),
               GIVES("{{now.id}}", "error: reserved"),
               GIVES("{{env.DESK + 1}}", "error: nothing may follow"),
               GIVES("{{é}}", "error: start with a name"));
}

static const char *to_copy(void *state, const char *step) {
    (void)state;
    return text_equal(step, "join") ? "join_copy" : NULL;
}

TEST(renaming_a_step_keeps_every_other_byte) {
    assert_string_is(
        expression_rename_in_text(
            arena, STRING("{{ join.a + 1 }} join.a {{join}} {{other.a}} {{join."), to_copy, NULL),
        "{{ join_copy.a + 1 }} join.a {{join}} {{other.a}} {{join.");
}

TEST(any_text_gives_a_value_or_says_why) {
    Random random = random_create(3);
    ExpressionScope scope = scope_of(arena, "{x: '2030-01-01', n: 5}");
    size_t values = 0;
    for (int i = 0; i < 20000; i++) {
        Error error = {.arena = arena};
        String inner = random_pieces(arena, &random,
                                     "x|n|now|today|random|join.fee|env.|.| | |+|-|1|99999999999|"
                                     "0.5| days|}}|{{|\xFF",
                                     5);
        String text = string_concat(arena, string_concat(arena, STRING("{{"), inner), STRING("}}"));
        const Value *value = expression_expand(arena, value_string(arena, text), &scope, &error);
        assert_true(!value == error_failed(&error));
        if (value)
            assert_non_null(json_parse(arena, json_encode(arena, value), NULL));
        values += value != NULL;
    }
    assert_in_range(values, 500, 19000);
}

RUN_TESTS(CASE(the_clock_gives_a_local_date_a_utc_time_and_seconds),
          CASE(uuid_and_random_are_new_at_each_occurrence),
          CASE(a_reference_gives_an_input_of_any_type_or_a_scalar_output),
          CASE(an_offset_depends_on_the_type_of_its_base),
          CASE(one_expression_keeps_its_type_and_several_pieces_are_text),
          CASE(a_result_is_not_scanned_again),
          CASE(values_are_expanded_at_every_depth_and_keys_are_not),
          CASE(a_malformed_expression_names_its_cause),
          CASE(renaming_a_step_keeps_every_other_byte), CASE(any_text_gives_a_value_or_says_why))
