#include "unit.h"

#include "data/random_value.h"

static const char *refusal(Arena *arena, String text) {
    Error error = {.arena = arena};
    yaml_parse(arena, source_create(arena, "f", text), YAML_STRICT, &error);
    return error_message(arena, &error);
}

TEST(scalars_are_typed_by_their_spelling) {
    static const char *const rows[][2] = {
        {"[~, null, NULL, nUll, True, yes, on, 'true']",
         "[null,null,null,\"nUll\",true,\"yes\",\"on\",\"true\"]"},
        {"[19.90, +1, .5, 0x1F, 0o17, 1_000, 1e3]", "[19.90,1,0.5,31,15,1000,1e3]"},
        {"[2031-02-03, 1.2.3, 12:30, -, !!str 5]",
         "[\"2031-02-03\",\"1.2.3\",\"12:30\",\"-\",\"5\"]"},
        {"{201: a, true: b}", "{\"201\":\"a\",\"true\":\"b\"}"},
        {"", "null"},
        {"a: |\r\n  x\r\n  y", "{\"a\":\"x\\ny\\n\"}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_json_is(unit_value(arena, rows[i][0]), rows[i][1]);
}

TEST(own_keys_beat_merged_ones_and_the_first_merge_wins) {
    const Value *document =
        unit_value(arena, "[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {<<: [*a, *b], x: 3}]");
    assert_true(value_equal(value_at(document, 2), unit_value(arena, "{x: 3, y: 1, z: 2}")));
}

TEST(a_slip_is_named_with_its_place) {
    static const char *const rows[][3] = {
        {"a:\n\tb: 1", "f:2:1", "tab"},
        {"a: {{x}}", "f:1:4", "needs quotes"},
        {"a: “x”", "f:1:4", "curly quote"},
        {"a: 1\na: 2", "f:2:1", "\"a\""},
        {"a: *b", "f:1:4", "alias"},
        {"a: caf\xE9\n", "f:1:", "UTF-8"},
        {"a: 1\n---\nb: 2", "f:3:1", "document"},
        {"a: b: c", "f:1:5", "quote a value"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_text_contains(refusal(arena, string_of(rows[i][0])), rows[i][1]);
        assert_text_contains(refusal(arena, string_of(rows[i][0])), rows[i][2]);
    }
}

TEST(nesting_and_aliases_stop_at_their_limits) {
    assert_text_contains(refusal(arena, string_repeat(arena, STRING("["), 600)), "512");
    Buffer bomb = {.arena = arena};
    buffer_add_text(&bomb, "- &a0 x\n");
    for (int i = 0; i < 40; i++)
        buffer_format(&bomb, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
    assert_text_contains(refusal(arena, buffer_string(&bomb)), "aliases");
}

TEST(any_value_reads_back_and_any_damage_is_read_or_refused) {
    Random random = random_create(6);
    for (int round = 0; round < 2000; round++, arena_reset(arena)) {
        const Value *value = random_value(arena, &random, 4);
        String text = yaml_encode(arena, value);
        Error error = {.arena = arena};
        const Value *read = yaml_parse(arena, source_create(arena, "f", text), YAML_STRICT, &error);
        assert_string_equal(error_message(arena, &error), "");
        assert_json_is(read, json_encode(arena, value).bytes);

        const Source *damaged = source_create(arena, "f", random_damage(arena, &random, text));
        assert_true(yaml_parse(arena, damaged, YAML_STRICT, &error) || error_failed(&error));
    }
}

TEST(bytes_that_are_not_text_read_back) {
    const Value *bytes = value_string(arena, STRING("\xFF\0\xFE"));
    assert_true(value_equal(unit_value(arena, yaml_encode(arena, bytes).bytes), bytes));
}

RUN_TESTS(CASE(scalars_are_typed_by_their_spelling),
          CASE(own_keys_beat_merged_ones_and_the_first_merge_wins),
          CASE(a_slip_is_named_with_its_place), CASE(nesting_and_aliases_stop_at_their_limits),
          CASE(any_value_reads_back_and_any_damage_is_read_or_refused),
          CASE(bytes_that_are_not_text_read_back))
