#include "unit.h"

#include "data/json_patch.h"
#include "data/random_value.h"

TEST(numbers_keys_and_bytes_survive) {
    const char *texts[] = {"[19.90,1E+2,-0,99999999999999999999]", "{\"b\":1,\"a\":2,\"b\":3}",
                           "{\"a\\u0000b\":\"\xFF\"}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_json_is(json_parse(arena, string_of(texts[i]), NULL), texts[i]);
    assert_json_is(json_parse(arena, STRING("\"\\ud83d\\ude00\\/\\ud83d\""), NULL), "\"😀/�\"");
}

TEST(what_is_not_json_is_refused) {
    const char *texts[] = {"",    "{",      "[1,]",  "{\"a\":1,}", "{a:1}",     "01",
                           "1.",  "tru",    "'a'",   "\"a\nb\"",   "\"\\x41\"", "\"\\u12\"",
                           "NaN", "{}oops", "[1 2]", "{\"a\"}",    "\"a"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Error error = {.arena = arena};
        if (json_parse(arena, string_of(texts[i]), &error) || !error_failed(&error))
            fail_msg("%s was accepted", texts[i]);
    }
}

TEST(an_error_in_a_file_has_its_place) {
    Error error = {.arena = arena};
    const Source *source = source_create(arena, "a.json", STRING("{\n  \"a\": oops\n}"));
    assert_null(json_parse_source(arena, source, &error));
    assert_text_contains(error_message(arena, &error), "a.json:2:8");
}

TEST(nesting_stops_at_the_limit) {
    for (size_t depth = NESTING_LIMIT; depth <= NESTING_LIMIT + 1; depth++) {
        String text = string_concat(arena, string_repeat(arena, STRING("["), depth),
                                    string_repeat(arena, STRING("]"), depth));
        assert_int_equal(json_parse(arena, text, NULL) != NULL, depth == NESTING_LIMIT);
    }
}

TEST(any_value_reads_back_and_any_damage_is_read_or_refused) {
    Random random = random_create(5);
    for (int round = 0; round < 2000; round++, arena_reset(arena)) {
        const Value *value = random_value(arena, &random, 4);
        Buffer out = {.arena = arena};
        json_write(&out, value, round % 2 ? JSON_INDENTED : JSON_COMPACT);
        assert_json_is(json_parse(arena, buffer_string(&out), NULL),
                       json_encode(arena, value).bytes);

        Error error = {.arena = arena};
        value = json_parse(arena, random_damage(arena, &random, buffer_string(&out)), &error);
        assert_int_equal(value == NULL, error_failed(&error));
    }
}

TEST(a_patch_leaves_every_other_byte) {
    const char *body = "{ \"a\": 1.50,\n  \"b.c\": [1, 2], \"d\": {} }";
    static const struct {
        JsonPatchOp op;
        const char *path, *result;
    } rows[] = {
        {JSON_PATCH_SET, "a", "{ \"a\": X,\n  \"b.c\": [1, 2], \"d\": {} }"},
        {JSON_PATCH_SET, "b\\.c.1", "{ \"a\": 1.50,\n  \"b.c\": [1, X], \"d\": {} }"},
        {JSON_PATCH_SET, "d.e", "{ \"a\": 1.50,\n  \"b.c\": [1, 2], \"d\": {\"e\":X} }"},
        {JSON_PATCH_REMOVE, "a", "{ \"b.c\": [1, 2], \"d\": {} }"},
        {JSON_PATCH_REMOVE, "d", "{ \"a\": 1.50,\n  \"b.c\": [1, 2] }"},
        {JSON_PATCH_REMOVE, "b\\.c.0", "{ \"a\": 1.50,\n  \"b.c\": [2], \"d\": {} }"},
        {JSON_PATCH_REMOVE, "absent", NULL},
        {JSON_PATCH_SET, "absent.e", NULL},
        {JSON_PATCH_SET, "b\\.c.2", NULL},
        {JSON_PATCH_SET, "a.b", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Error error = {.arena = arena};
        String text = string_of(body);
        bool patched =
            json_patch(arena, &text, string_of(rows[i].path), rows[i].op, STRING("X"), &error);
        assert_int_equal(patched, rows[i].result != NULL);
        assert_string_is(text, patched ? rows[i].result : body);
    }
}

RUN_TESTS(CASE(numbers_keys_and_bytes_survive), CASE(what_is_not_json_is_refused),
          CASE(an_error_in_a_file_has_its_place), CASE(nesting_stops_at_the_limit),
          CASE(any_value_reads_back_and_any_damage_is_read_or_refused),
          CASE(a_patch_leaves_every_other_byte))
