#include "infer/reach/compare.h"

#include "../unit.h"

static bool is_ours(void *state, String text) {
    (void)state;
    return string_starts_with(text, STRING("ours"));
}

TEST(only_a_change_to_older_data_is_a_difference) {
    static const char *const rows[][3] = {
        {"[{id: 1, a: x}]", "[{id: 1, a: y}]", "[id=1].a"},
        {"[{id: 1}, {id: 2}]", "[{id: 2}]", "[id=1]"},
        {"{level: info}", "{level: trace}", "level"},
        {"[{id: 1, price: 5}]", "[{id: 1, price: 6}]", "[id=1].price"},
        {"[{id: 1}, {id: 2}]", "[{id: 2}, {id: 1}]", ""},
        {"[{id: 1}]", "[{id: 1}, {id: 2, name: ours}]", ""},
        {"[{id: 1}, {id: 2}]", "[{id: 3, name: ours}, {id: 1}]", ""},
        {"{total: 1, updatedAt: a}", "{total: 2, updatedAt: b}", ""},
        {"{rows: [], from: null}", "{rows: [{id: 1}], from: 1}", ""},
        {"{rows: [], owner: null}", "{rows: [], owner: 1}", "owner"},
        {"[{id: 1, users: 0}]", "[{id: 1, users: 1}]", ""},
        {"[{user_id: 0, tag: a}]", "[{user_id: 0, tag: ours}, {user_id: 0, tag: a}]", ""},
        {"[{user_id: 0, tag: a}]", "[{user_id: 0, tag: a}, {user_id: 0, tag: ours}]", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Comparison comparison = {.arena = arena, .is_mark = is_ours};
        compare_readings(&comparison, unit_value(arena, rows[i][0]), unit_value(arena, rows[i][1]));
        assert_string_equal(names_join(arena, &comparison.changed, " "), rows[i][2]);
    }
}

TEST(a_new_entry_with_a_mark_is_counted_in_a_list_and_in_a_map) {
    static const char *const rows[][2] = {
        {"[]", "[{note: ours}]"}, {"{}", "{ours: 1}"}, {"{}", "{k7: {note: ours}}"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Comparison comparison = {.arena = arena, .is_mark = is_ours};
        compare_readings(&comparison, unit_value(arena, rows[i][0]), unit_value(arena, rows[i][1]));
        assert_int_equal(comparison.added, 1);
    }
}

RUN_TESTS(CASE(only_a_change_to_older_data_is_a_difference),
          CASE(a_new_entry_with_a_mark_is_counted_in_a_list_and_in_a_map))
