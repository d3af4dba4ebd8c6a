/* Strings, UTF-8, encodings, globs and patterns. */
#include "unit.h"

#include "base/encoding.h"
#include "base/random.h"
#include "base/regex.h"
#include "base/utf8.h"

static String random_bytes(Arena *arena, Random *random) {
    Buffer bytes = {.arena = arena};
    for (uint64_t left = random_below(random, 40); left > 0; left--)
        buffer_add_byte(&bytes, (char)random_below(random, 256));
    return buffer_string(&bytes);
}

TEST(quoting_shows_what_a_terminal_would_hide) {
    const struct {
        String text;
        const char *quoted;
    } rows[] = {
        {STRING("plain é 漢"), "\"plain é 漢\""},
        {STRING("a\"b\\c"), "\"a\\\"b\\\\c\""},
        {STRING("a\0b\x1b[2J\x7f"), "\"a\\x00b\\x1b[2J\\x7f\""},
        {STRING("\n\t"), "\"\\n\\t\""},
        {STRING("\xE2\x80\xAE"), "\"\\u202e\""},
        {STRING("\xC2\x9B"), "\"\\u009b\""},
        {STRING("\xFF\xC0\xAF"), "\"\\xff\\xc0\\xaf\""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(string_quote(arena, rows[i].text), rows[i].quoted);
}

TEST(any_bytes_print_as_valid_text_without_controls) {
    Random random = random_create(1);
    for (int round = 0; round < 2000; round++) {
        String bytes = random_bytes(arena, &random);
        String shown = string_of(string_printable(arena, bytes));
        assert_true(utf8_is_valid(shown));
        for (size_t i = 0; i < shown.length; i++)
            assert_true((unsigned char)shown.bytes[i] >= ' ' && shown.bytes[i] != 0x7f);
        assert_true(utf8_is_valid(utf8_repair(arena, bytes)));
    }
}

TEST(integers_are_read_whole_or_not_at_all) {
    int64_t number;
    assert_true(string_to_int64(STRING("-9223372036854775808"), &number));
    assert_true(number == INT64_MIN);
    assert_true(string_to_int64(STRING("+9223372036854775807"), &number));
    assert_true(number == INT64_MAX);
    const char *refused[] = {"", "-", " 1", "1 ", "1.0", "0x1", "9223372036854775808"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(string_to_int64(string_of(refused[i]), &number));
    uint64_t large;
    assert_true(string_to_uint64(STRING("18446744073709551615"), &large));
    assert_false(string_to_uint64(STRING("18446744073709551616"), &large));
    assert_false(string_to_uint64(STRING("-1"), &large));
}

TEST(utf8_refuses_overlong_forms_surrogates_and_cut_characters) {
    const char *invalid[] = {"\xC0\x80", "\xE0\x80\x80",     "\xED\xA0\x80",
                             "\xE2\x82", "\xF4\x90\x80\x80", "\x80"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_false(utf8_is_valid(string_of(invalid[i])));
    assert_int_equal(utf8_length(STRING("aé漢😀")), 4);
    assert_string_is(utf8_truncate(STRING("aé漢"), 5), "aé");
}

TEST(each_percent_style_keeps_its_own_characters) {
    const char *expected[] = {
        [PERCENT_PATH] = "a%20b%2F%5B%5D&=@~%C3%A9",
        [PERCENT_QUERY] = "a+b%2F%5B%5D%26%3D%40~%C3%A9",
        [PERCENT_FORM_KEY] = "a+b%2F[]%26%3D%40~%C3%A9",
        [PERCENT_STRICT] = "a%20b%2F%5B%5D%26%3D%40~%C3%A9",
    };
    for (size_t style = 0; style < COUNT_OF(expected); style++) {
        Buffer out = {.arena = arena};
        percent_encode(&out, STRING("a b/[]&=@~é"), (PercentStyle)style);
        assert_string_is(buffer_string(&out), expected[style]);
    }
    assert_string_is(percent_decode(arena, STRING("100%+%4"), false), "100%+%4");
}

TEST(encodings_give_any_bytes_back) {
    assert_string_is(base64_encode(arena, STRING("fooba")), "Zm9vYmE=");
    Random random = random_create(2);
    String decoded;
    for (int round = 0; round < 1000; round++) {
        String bytes = random_bytes(arena, &random);
        assert_true(base64_decode(arena, base64_encode(arena, bytes), &decoded));
        assert_true(string_equal(decoded, bytes));
        Buffer out = {.arena = arena};
        percent_encode(&out, bytes, PERCENT_QUERY);
        assert_true(string_equal(percent_decode(arena, buffer_string(&out), true), bytes));
    }
    assert_false(base64_decode(arena, STRING("Zm9v!"), &decoded));
    assert_false(base64_decode(arena, STRING("Z"), &decoded));
}

TEST(globs_match_the_whole_text) {
    static const struct {
        const char *glob, *text;
        bool matches;
    } rows[] = {
        {"*", "", true},           {"pay*", "payment", true}, {"pay*", "repay", false},
        {"a*z", "a/b/z", true},    {"a?c", "aéc", true},      {"[a-c]x", "bx", true},
        {"[!a]x", "ax", false},    {"a\\*", "a*", true},      {"a\\*", "ab", false},
        {"*a*b", "xaxbxa", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (glob_match(string_of(rows[i].glob), string_of(rows[i].text)) != rows[i].matches)
            fail_msg("%s against %s", rows[i].glob, rows[i].text);
    String stars = string_concat(arena, string_repeat(arena, STRING("*a"), 50), STRING("b"));
    assert_false(glob_match(stars, string_repeat(arena, STRING("a"), 500)));
}

static RegexResult match(Arena *arena, const char *pattern, RegexDialect dialect, String text) {
    Error error = {.arena = arena};
    const Regex *regex = regex_compile(arena, string_of(pattern), dialect, NO_LOCATION, &error);
    if (!regex)
        fail_msg("%s", error_message(arena, &error));
    return regex_match(regex, text);
}

TEST(patterns_read_alike_in_both_dialects) {
    const struct {
        const char *pattern;
        String text;
        RegexResult result;
    } rows[] = {
        {"b", STRING("abc"), REGEX_MATCH},      {"^a$", STRING("a\n"), REGEX_NO_MATCH},
        {"^\\d$", STRING("٣"), REGEX_NO_MATCH}, {"^\\w$", STRING("é"), REGEX_NO_MATCH},
        {"^.$", STRING("😀"), REGEX_MATCH},      {"^\\p{L}+$", STRING("é漢"), REGEX_MATCH},
        {"^a.b$", STRING("a\0b"), REGEX_MATCH}, {"^a+$", STRING("a\xFF"), REGEX_NO_MATCH},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(match(arena, rows[i].pattern, REGEX_RE2, rows[i].text), rows[i].result);
        assert_int_equal(match(arena, rows[i].pattern, REGEX_ECMA, rows[i].text), rows[i].result);
    }
}

TEST(only_specs_may_look_around_or_back) {
    const char *patterns[] = {"a(?=a)", "(?<!b)a", "(a)\\1"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        Error error = {.arena = arena};
        assert_null(regex_compile(arena, string_of(patterns[i]), REGEX_RE2, NO_LOCATION, &error));
        assert_true(error_failed(&error));
        assert_int_equal(match(arena, patterns[i], REGEX_ECMA, STRING("aa")), REGEX_MATCH);
    }
}

TEST(a_runaway_match_hits_the_step_limit) {
    String text = string_concat(arena, string_repeat(arena, STRING("a"), 60), STRING("!"));
    assert_int_equal(match(arena, "^(a+)+$", REGEX_ECMA, text), REGEX_LIMIT_HIT);
}

RUN_TESTS(CASE(quoting_shows_what_a_terminal_would_hide),
          CASE(any_bytes_print_as_valid_text_without_controls),
          CASE(integers_are_read_whole_or_not_at_all),
          CASE(utf8_refuses_overlong_forms_surrogates_and_cut_characters),
          CASE(each_percent_style_keeps_its_own_characters), CASE(encodings_give_any_bytes_back),
          CASE(globs_match_the_whole_text), CASE(patterns_read_alike_in_both_dialects),
          CASE(only_specs_may_look_around_or_back), CASE(a_runaway_match_hits_the_step_limit))
