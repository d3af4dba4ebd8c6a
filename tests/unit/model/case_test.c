#include "model/case.h"

#include "unit.h"

TEST(a_pinned_case_is_written_back_and_described) {
    static const char *const rows[][2] = {
        {"input: days, value: 28", "days=28"},
        {"patch: [{where: body, path: desk, op: remove}]", "remove body desk"},
        {"patch: [{where: query, path: q, op: set}]", "null query q"},
        {"patch: [{where: raw, op: cut, value: 3}]", "cut raw body=3"},
        {"sequence: {kind: at-once, times: 4}", "sent 4 times at once"},
        {"sequence: {kind: after-cleanup, step: cart}", "sent after the cleanup of cart"},
        {"auth: none", "no credential"},
        {"auth: other", "the second user's credential"},
        {"auth: no-csrf", "no CSRF token"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Value *written = unit_value(
            arena, text_format(arena, "{id: a, mode: edge, %s, found: race}", rows[i][0]));
        Case fuzz_case;
        assert_true(case_decode(arena, written, &fuzz_case, &(Error){.arena = arena}));
        assert_json_is(case_encode(arena, &fuzz_case), json_encode(arena, written).bytes);
        assert_string_equal(case_describe(arena, case_record(arena, &fuzz_case, NULL)), rows[i][1]);
    }
}

RUN_TESTS(CASE(a_pinned_case_is_written_back_and_described))
