#include "report/show/views.h"
#include "unit.h"

TEST(form_fields_nest_by_their_brackets) {
    static const char *const rows[][2] = {
        {"a=1+2&b=%26", "{\"a\":\"1 2\",\"b\":\"&\"}"},
        {"a=1&a=2&a=3", "{\"a\":[\"1\",\"2\",\"3\"]}"},
        {"a[]=1&a[]=2", "{\"a\":[\"1\",\"2\"]}"},
        {"a%5Bb%5D=1&a[c][d]=2", "{\"a\":{\"b\":\"1\",\"c\":{\"d\":\"2\"}}}"},
        {"a[0][x]=1&a[0][y]=2&a[1][x]=3", "{\"a\":[{\"x\":\"1\",\"y\":\"2\"},{\"x\":\"3\"}]}"},
        {"a[7]=1", "{\"a\":{\"7\":\"1\"}}"},
        {"a=1&a[b]=2", "{\"a\":[\"1\",{\"b\":\"2\"}]}"},
        {"a[b=1&[c]=2&=3", "{\"a[b\":\"1\",\"[c]\":\"2\",\"\":\"3\"}"},
        {"not a form", "null"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *message = text_format(
            arena, "{headers: {content-type: application/x-www-form-urlencoded}, body: '%s'}",
            rows[i][0]);
        assert_json_is(message_form_fields(arena, record_read(arena, &message_record_type,
                                                              unit_value(arena, message))),
                       rows[i][1]);
    }
}

TEST(a_shape_has_a_line_for_each_path) {
    static const char *const rows[][2] = {
        {"7", "@this  number  7"},
        {"{}", "@this  object"},
        {"[null, a]", "@this  array        2 items\n#      string|null  \"a\""},
        {"{a.b: true}", "a\\.b  boolean  true"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(shape_text(arena, unit_value(arena, rows[i][0])), rows[i][1]);
}

RUN_TESTS(CASE(form_fields_nest_by_their_brackets), CASE(a_shape_has_a_line_for_each_path))
