#include "unit.h"

TEST(a_container_is_copied_only_when_a_child_changes) {
    static const char *const rows[][2] = {{"[1,2]", "[null,null]"},
                                          {"{\"a\":1,\"b\":2}", "{\"a\":null,\"b\":null}"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Value *original = unit_value(arena, rows[i][0]);
        Value *copy = NULL;
        value_replace_child(arena, original, &copy, 0, value_child(original, 0));
        assert_null(copy);
        value_replace_child(arena, original, &copy, 0, value_null());
        value_replace_child(arena, original, &copy, 1, value_null());
        assert_json_is(copy, rows[i][1]);
        assert_json_is(original, rows[i][0]);
    }
}

TEST(any_value_can_be_read_as_text_or_opened_as_an_object) {
    static const struct {
        const char *value, *member, *opened;
        bool has_text;
    } rows[] = {
        {"7", "", "{}", true},
        {"''", "", "{}", true},
        {"true", "", "{}", false},
        {"[a]", "", "{}", false},
        {"{a: 1}", "", "{\"a\":1}", false},
        {"{a: b}", "b", "{\"a\":\"b\"}", false},
        {NULL, "", "{}", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Value *value = rows[i].value ? unit_value(arena, rows[i].value) : NULL;
        assert_int_equal(value_has_text(value), rows[i].has_text);
        assert_string_is(value_get_string(value, "a"), rows[i].member);
        assert_json_is(value_object_from(arena, value), rows[i].opened);
        assert_ptr_not_equal(value_object_from(arena, value), value);
    }
}

TEST(a_text_is_found_in_any_leaf) {
    static const struct {
        const char *value, *text;
        bool holds;
    } rows[] = {
        {"7", "7", true},         {"{a: [{b: '7'}]}", "7", true}, {"[true]", "true", true},
        {"[77, a7]", "7", false}, {"{a: 1}", "a", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(
            value_holds_text(arena, unit_value(arena, rows[i].value), string_of(rows[i].text)),
            rows[i].holds);
    assert_false(value_holds_text(arena, NULL, STRING("")));
}

RUN_TESTS(CASE(a_text_is_found_in_any_leaf), CASE(a_container_is_copied_only_when_a_child_changes),
          CASE(any_value_can_be_read_as_text_or_opened_as_an_object))
