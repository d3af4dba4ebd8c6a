/* Editing a YAML text in place. */
#include "unit.h"

#include "data/random_value.h"
#include "data/yaml_update.h"

static String update(Arena *arena, String text, const Value *wanted) {
    const Source *source = source_create(arena, "test.yaml", text);
    Error error = {.arena = arena};
    return yaml_update(arena, source, yaml_parse(arena, source, YAML_STRICT, &error), wanted);
}

TEST(only_the_entries_that_differ_are_written_anew) {
    static const struct {
        const char *text, *wanted, *result;
    } rows[] = {
        {"# top\na:   1 # one\n\n# two\nb: 2\n", "{a: 1, b: 3}",
         "# top\na:   1 # one\n\n# two\nb: 3\n"},
        {"a:\n    x: 1 # x\n# end\nb: 2", "{a: {x: 1, z: [1]}, b: 2, c: 3}",
         "a:\n    x: 1 # x\n    z: [1]\n# end\nb: 2\nc: 3\n"},
        {"a: |\n  text\n\n  # text\nb: 2 # b\n", "{b: 2}", "b: 2 # b\n"},
        {"a:\n- k: 1 # k\n  m: 2\n- k: 2\n  m: 2 # m\nb: 1\n",
         "{a: [{k: 1, m: 3}, {k: 3, m: 2}, 4], b: 1}",
         "a:\n- k: 1 # k\n  m: 3\n- k: 3\n  m: 2 # m\n- 4\nb: 1\n"},
        {"a: 1\r\nb: {}\r\n", "{a: 1, b: {c: 1}}", "a: 1\r\nb: {c: 1}\r\n"},
        {"a: &x [1] # x\nb: *x\nc: 1\n", "{a: [1], b: [1], c: 2}", "a: &x [1] # x\nb: *x\nc: 2\n"},
        {"a: &x [1] # x\nb: *x\n", "{a: [2], b: [1]}", "a: [2]\nb: [1]\n"},
        {"a: 'x #y'  # why\r\nb: | # text\r\n  t\r\n", "{a: 1, b: 2}",
         "a: 1  # why\r\nb: 2 # text\r\n"},
        {"a:\n- name: x # x\n- name: y # y\n", "{a: [{name: y}]}", "a:\n- name: y # y\n"},
        {"{\"a\": 1}", "{a: 2}", "a: 2\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(update(arena, string_of(rows[i].text), unit_value(arena, rows[i].wanted)),
                         rows[i].result);
}

TEST(any_text_is_updated_to_any_value) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        Random random = random_create(seed);
        Value *old = value_object(arena), *wanted = value_object(arena);
        for (const char *const *key = (const char *[]){"a", "b", "c", NULL}; *key; key++) {
            const Value *value = random_value(arena, &random, 3);
            value_add(arena, old, *key, value);
            value_add(arena, wanted, *key,
                      random_below(&random, 2) ? value : random_value(arena, &random, 3));
        }
        Error error = {.arena = arena};
        String text = update(arena, yaml_encode(arena, old), wanted);
        assert_true(value_equal(
            yaml_parse(arena, source_create(arena, "test.yaml", text), YAML_STRICT, &error),
            wanted));
    }
}

RUN_TESTS(CASE(only_the_entries_that_differ_are_written_anew),
          CASE(any_text_is_updated_to_any_value))
