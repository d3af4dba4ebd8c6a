/* unit.h: what every unit test includes.
 *
 *     TEST(adds_two_numbers) { ... uses `arena` ... }
 *     RUN_TESTS(CASE(adds_two_numbers), ...)
 */
#ifndef AAT_TESTS_UNIT_H
#define AAT_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/file.h"
#include "data/json.h"
#include "data/yaml.h"

static inline int unit_create_arena(void **state) {
    *state = arena_create();
    return 0;
}

static inline int unit_destroy_arena(void **state) {
    arena_destroy(*state);
    return 0;
}

#define TEST(name)                                                                                 \
    static void name##_body(Arena *arena);                                                         \
    static void name(void **state) {                                                               \
        name##_body(*state);                                                                       \
    }                                                                                              \
    static void name##_body(Arena *arena __attribute__((unused)))

#define CASE(name) cmocka_unit_test_setup_teardown(name, unit_create_arena, unit_destroy_arena)

#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

/* Compares a String with a C string. Needs `arena` in scope. */
#define assert_string_is(actual, expected)                                                         \
    assert_string_equal(string_quote(arena, (actual)), text_quote(arena, (expected)))

/* Compares a value with compact JSON. Needs `arena` in scope. */
#define assert_json_is(actual, expected) assert_string_is(json_encode(arena, (actual)), (expected))

/* Fails unless the C string `text` holds `part`. */
#define assert_text_contains(text, part)                                                           \
    do {                                                                                           \
        const char *unit_text = (text);                                                            \
        if (!unit_text || !strstr(unit_text, (part)))                                              \
            fail_msg("\"%s\" lacks \"%s\"", unit_text ? unit_text : "(null)", (part));             \
    } while (0)

/* The value of a YAML (or JSON) text that is known to be good. */
static inline const Value *unit_value(Arena *arena, const char *text) {
    Error error = {.arena = arena};
    const Source *source = source_create(arena, "test.yaml", string_of(text));
    const Value *value = yaml_parse(arena, source, YAML_STRICT, &error);
    if (error_failed(&error))
        fail_msg("%s", error_message(arena, &error));
    return value;
}

#endif
