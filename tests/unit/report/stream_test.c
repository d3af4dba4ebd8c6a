#include "base/random.h"
#include "report/stream/json_text.h"
#include "report/stream/spool.h"
#include "unit.h"

static const Value *random_value(Arena *arena, Random *random, int depth) {
    const char *awkward = "\"\\{}[],: a\n";
    uint64_t kind = random_below(random, depth > 0 ? 5 : 3);
    if (kind < 3)
        return kind == 0   ? value_null()
               : kind == 1 ? value_integer(arena, (int64_t)random_below(random, 2000) - 1000)
                           : value_string(arena, random_text(arena, random, awkward,
                                                             random_below(random, 40)));
    Value *container = kind == 3 ? value_array(arena) : value_object(arena);
    for (uint64_t count = random_below(random, 4); count > 0; count--) {
        const Value *child = random_value(arena, random, depth - 1);
        if (kind == 3)
            value_push(arena, container, child);
        else
            value_add_member(arena, container, random_text(arena, random, awkward, 3), child);
    }
    return container;
}

TEST(laying_out_text_agrees_with_the_writer) {
    Random random = random_create(1);
    for (int round = 0; round < 2000; round++) {
        const Value *value = random_value(arena, &random, 4);
        int depth = (int)random_below(&random, 20);
        Buffer expected = {.arena = arena}, actual = {.arena = arena};
        json_write_at_depth(&expected, value, JSON_INDENTED, depth);
        json_text_indent(&actual, json_encode(arena, value), (size_t)depth);
        assert_string_equal(buffer_text(&actual), buffer_text(&expected));

        size_t length = expected.length;
        buffer_add_text(&expected, ",1");
        assert_int_equal(json_text_skip(buffer_string(&expected), 0), length);
        String cut = string_slice(buffer_string(&expected), 0, random_below(&random, length));
        assert_true(json_text_skip(cut, 0) == NOT_FOUND);
        json_text_indent(&actual, cut, 0);
    }
}

TEST(a_record_around_a_body_at_the_nesting_limit_is_read) {
    String body = string_concat(arena, string_repeat(arena, STRING("["), NESTING_LIMIT),
                                string_repeat(arena, STRING("]"), NESTING_LIMIT));
    String text = string_format(arena, "{\"response\":{\"body\":%s},\"node\":\"n\"}", body.bytes);
    assert_json_is(value_get(json_text_parse_record(arena, text, NULL), "node"), "\"n\"");
}

TEST(a_spool_gives_its_lines_back_from_file_and_memory) {
    Spool spool = {.memory = {.arena = arena}};
    for (size_t i = 0; i < 600; i++)
        spool_add(&spool, string_repeat(arena, STRING("x"), i == 300 ? 300000 : i));
    assert_true(spool.file_length > 0 && spool.memory.length > 0);

    SpoolCursor cursor = spool_read(arena, &spool);
    size_t count = 0;
    for (String line; spool_next(&cursor, &line); count++)
        assert_int_equal(line.length, count == 300 ? 300000 : count);
    assert_int_equal(count, 600);
}

RUN_TESTS(CASE(laying_out_text_agrees_with_the_writer),
          CASE(a_record_around_a_body_at_the_nesting_limit_is_read),
          CASE(a_spool_gives_its_lines_back_from_file_and_memory))
