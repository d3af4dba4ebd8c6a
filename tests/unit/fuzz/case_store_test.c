#include "unit.h"

#include "fuzz/case_store.h"

/* Packs a copy that is gone by the time it is unpacked. */
static Case round_trip(Arena *arena, CaseStore *store, const Case *original) {
    Arena *scratch = arena_create();
    Case copy = case_copy(scratch, original);
    const PackedCase *packed = case_pack(scratch, store, &copy);
    arena_destroy(scratch);
    return case_unpack(arena, packed);
}

TEST(a_case_comes_back_as_it_was) {
    static const char *const cases[] = {
        "{id: a, mode: edge, input: n, value: 19.90}",
        "{id: b, mode: negative, input: n, value: [\"\", \"a\\0b\", {k: [true, false, null]}, {}]}",
        "{id: c, mode: edge, patch: [{where: query, path: q, op: remove},"
        " {where: body, path: a.b, op: set, value: '1e999', verbatim: true}]}",
        "{id: d, mode: edge, sequence: {kind: without, step: pay}, found: server-error}",
        "{id: e, mode: negative, auth: other}",
    };
    CaseStore store = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Case original;
        Error error = {.arena = arena};
        assert_true(case_decode(arena, unit_value(arena, cases[i]), &original, &error));
        Case back = round_trip(arena, &store, &original);
        assert_json_is(case_encode(arena, &back),
                       json_encode(arena, case_encode(arena, &original)).bytes);
        assert_true(back.pinned);
        assert_int_equal(back.location.column, original.location.column);
    }
}

TEST(what_only_a_generated_case_has_comes_back_too) {
    CaseStore store = {.arena = arena};
    Case original = {.id = "a",
                     .input = "n",
                     .value = unit_value(arena, "007"),
                     .sequence = {.kind = SEQUENCE_AT_ONCE, .times = 300},
                     .family = FAMILY_PAIRS,
                     .rank = RANK_THIRD};
    Case back = round_trip(arena, &store, &original);
    assert_string_equal(back.value->spelling, "007");
    assert_int_equal(back.value->flags, original.value->flags);
    assert_int_equal(back.sequence.times, 300);
    assert_true(back.family == FAMILY_PAIRS && back.rank == RANK_THIRD && !back.sequence.step);
}

TEST(a_long_value_is_kept_once) {
    CaseStore store = {.arena = arena_create()};
    String text = string_repeat(arena, STRING("\xff"), 100000);
    Case original = {.id = "a", .input = "n", .value = value_string(arena, text)};
    for (size_t i = 0; i < 100; i++)
        assert_true(string_equal(round_trip(arena, &store, &original).value->text, text));
    assert_in_range(arena_size(store.arena), text.length, 2 * text.length);
    arena_destroy(store.arena);
}

RUN_TESTS(CASE(a_case_comes_back_as_it_was), CASE(what_only_a_generated_case_has_comes_back_too),
          CASE(a_long_value_is_kept_once))
