/* The pure parts of examining a finding: narrowing, footprints and read-back. */
#include "unit.h"

#include "base/regex.h"
#include "data/number.h"
#include "fuzz/causes/footprint.h"
#include "fuzz/narrow.h"
#include "fuzz/probes/readback_compare.h"

/* A case that sets each member of `edits` in the body. */
static Case case_of(Arena *arena, const char *edits) {
    Case made = {.id = "it", .mode = MODE_EDGE};
    const Value *members = unit_value(arena, edits);
    VALUE_EACH_MEMBER (member, members) {
        PatchOp op = value_is_text(member->value, "REMOVE") ? PATCH_REMOVE : PATCH_SET;
        LIST_PUSH(arena, &made.patches, (Patch){PATCH_BODY, member->key, op, member->value});
    }
    return made;
}

typedef struct {
    Arena *arena;
    const char *glob; /* of the bodies that fail; else they fail by the number `n` */
    const char *limit;
    size_t tries;
} Api;

static String body_of(Arena *arena, const Case *fuzz_case) {
    Request request = {.body = STRING("{}")};
    Error error = {.arena = arena};
    return patches_apply(arena, &fuzz_case->patches, &request, &error) ? request.body : STRING("");
}

static TryResult answer(void *state, const Case *fuzz_case) {
    Api *api = state;
    String body = body_of(api->arena, fuzz_case);
    if (++api->tries > 1000)
        fail_msg("narrowing does not end");
    if (api->glob)
        return glob_match(string_of(api->glob), body) ? TRY_SAME : TRY_ACCEPTED;
    int order = number_compare(value_get(json_parse(api->arena, body, NULL), "n")->text,
                               string_of(api->limit));
    return (api->limit[0] == '-' ? order <= 0 : order >= 0) ? TRY_SAME : TRY_ACCEPTED;
}

static const char *narrowed(Api *api, const char *edits, const Value *usual) {
    Narrowing narrowing = {api->arena, case_of(api->arena, edits), answer, api, .spares_ids = true};
    narrow_edits(&narrowing);
    const char *phrase = narrow_values(&narrowing, usual);
    Case folded = narrow_fold(api->arena, &narrowing.fuzz_case);
    String body = string_replace(api->arena, body_of(api->arena, &folded), STRING(" "), STRING(""));
    return text_format(api->arena, "%s %s", string_printable(api->arena, body),
                       phrase ? phrase : "-");
}

TEST(a_number_is_bisected_to_its_limit_in_few_tries) {
    static const struct {
        const char *edits, *limit, *result;
        size_t most_tries;
    } rows[] = {
        {"n: 2147483648", "2147483648", "{\"n\":2147483648} fails from 2147483648; 2147483647 *",
         1},
        {"n: 9223372036854775807", "65536", "{\"n\":65536} fails from 65536; 65535 is accepted", 9},
        {"n: 1.7e308", "1000", "{\"n\":1000} fails from 1000; 999 is accepted", 18},
        {"n: -9223372036854775808", "-129", "{\"n\":-129} fails at -129; -128 is accepted", 17},
        {"n: -1", "-1", "{\"n\":-1} fails at -1; 0 is accepted", 1},
        {"n: '70000'", "32768", "{\"n\":\"32768\"} fails from 32768; 32767 is accepted", 7},
        {"n: 7.5", "7.25", "{\"n\":7.5} -", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Api api = {arena, .limit = rows[i].limit};
        const char *result = narrowed(&api, rows[i].edits, value_integer(arena, 3));
        if (!glob_match(string_of(rows[i].result), string_of(result)) ||
            api.tries > rows[i].most_tries)
            fail_msg("%s gave %s in %zu tries", rows[i].edits, result, api.tries);
    }
}

TEST(the_limit_is_found_wherever_it_lies) {
    for (int64_t limit = 2; limit < INT64_MAX / 3; limit = limit * 3 - 1) {
        Api api = {arena, .limit = text_format(arena, "%lld", (long long)limit)};
        assert_text_contains(narrowed(&api, "n: 18446744073709551615", NULL),
                             text_format(arena, "fails from %s;", api.limit));
    }
}

TEST(what_does_not_matter_is_dropped) {
    static const char *const rows[][3] = {
        {"{a: 1, b: 2, c: 3, d: 4}", "*\"b\"*\"d\"*", "{\"b\":2,\"d\":4} -"},
        {"{a: {x: 1}, a.y: 2, b: true}", "*\"b\"*", "{\"b\":true} -"},
        {"{a: [p, q], a.1: null}", "*null*", "{\"a\":[\"p\",null]} -"},
        {"a: {x: 1, y: [true, null, 3], z: 2}", "*null*", "{\"a\":{\"y\":[null]}} -"},
        {"a: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "*0*0*0*0*0*0*",
         "{\"a\":[0,0,0,0,0,0]} fails from 6 elements; 5 is accepted"},
        {"a: \"x' OR y\"", "*'*", "{\"a\":\"'\"} the character \"'\" is enough"},
        {"a: 2031-02-30", "*2031*", "{\"a\":\"2031-02-30\"} -"},
        {"ownerId: 2000000123", "*ownerId*", "{\"ownerId\":2000000123} -"},
        {"a: 'https://aat.example/%zz'", "*https://a*", "{\"a\":\"https://aat.example*"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *result = narrowed(&(Api){arena, rows[i][1]}, rows[i][0], NULL);
        String expected = string_replace(arena, string_of(rows[i][2]), STRING("["), STRING("\\["));
        if (!glob_match(expected, string_of(result)))
            fail_msg("%s gave %s", rows[i][0], result);
    }
}

TEST(two_cases_have_one_cause_if_they_edit_the_same_thing) {
    static const struct {
        const char *a, *b;
        bool same;
    } rows[] = {
        {"a: 1", "a: x", true},
        {"a: 1", "b: 1", false},
        {"a: 1", "{a: 1, b: 1}", false},
        {"a.0.x: 1", "a.7.x: 2", true},
        {"a.x: REMOVE", "a: {}", true},
        {"a.x: 1", "a: {}", false},
        {"a.x: 1", "a: null", false},
        {"a.x: 1", "a: {x: 1, y: 2}", true},
        {"minPrice: 9", "{minPrice: 5, maxPrice: 5}", true},
        {"stay.from: 9", "stay.to: 1", true},
        {"total: 9", "fromtal: 1", false},
    };
    Layout layout = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Case first = case_of(arena, rows[i].a), second = case_of(arena, rows[i].b);
        Footprint a = footprint_of(arena, &layout, &first, true);
        Footprint b = footprint_of(arena, &layout, &second, true);
        if ((footprint_covers(&a, &b) && footprint_covers(&b, &a)) != rows[i].same)
            fail_msg("%s and %s", rows[i].a, rows[i].b);
    }
}

TEST(damage_is_a_cut_a_rounding_or_a_garbling_and_nothing_else) {
    static const char *const rows[][3] = {
        {"abcdefgh", "abcde", "cut"},
        {"\"x\\0y\"", "x", "cut"},
        {"9007199254740993", "9007199254740992", "rounded"},
        {"1.23456789", "1.23", "rounded"},
        {"2147483648", "-2147483648", "garbled"},
        {"Zoë 東京", "'Zo? ?? '", "garbled"},
        {"' padded '", "padded"},
        {"Mixed", "MIXED"},
        {"1.50", "1.5"},
        {"1000000", "1000003"},
        {"secret", "'***'"},
        {"2031-02-03T04:05:06Z", "2031-02-03"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!text_equal(readback_damage(arena, unit_value(arena, rows[i][0]),
                                        unit_value(arena, rows[i][1])),
                        rows[i][2]))
            fail_msg("%s read back as %s", rows[i][0], rows[i][1]);
}

TEST(a_difference_counts_only_if_a_second_read_agrees) {
    static const char *const rows[][4] = {
        {"{a: {b: 1}}", "{a: {b: 2}}", "{a: {b: 2}}", "a.b"},
        {"{a: 1}", "{a: 2}", "{a: 3}"},
        {"{a: 1, b: 1}", "{a: 1}", "{a: 1}", "b"},
        {"{a: [1]}", "{a: [1, 2]}", "{a: [1, 2]}", "a"},
        {"{at: 2031-02-03T04:05:06Z}", "{at: 2031-02-03T04:05:07Z}", "{at: 2031-02-03T04:05:07Z}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!text_equal(readback_difference(arena, unit_value(arena, rows[i][0]),
                                            unit_value(arena, rows[i][1]),
                                            unit_value(arena, rows[i][2])),
                        rows[i][3]))
            fail_msg("%s, then %s", rows[i][0], rows[i][1]);
}

RUN_TESTS(CASE(a_number_is_bisected_to_its_limit_in_few_tries),
          CASE(the_limit_is_found_wherever_it_lies), CASE(what_does_not_matter_is_dropped),
          CASE(two_cases_have_one_cause_if_they_edit_the_same_thing),
          CASE(damage_is_a_cut_a_rounding_or_a_garbling_and_nothing_else),
          CASE(a_difference_counts_only_if_a_second_read_agrees))
