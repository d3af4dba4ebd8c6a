#include "unit.h"

#include "model/query.h"

TEST(pairs_are_decoded_and_keep_their_spelling) {
    static const char *const rows[][2] = {
        {"", ""},
        {"a=1&a=2", "[a|1|a=1][a|2|a=2]"},
        {"%24top=a+b%3D", "[$top|a b=|%24top=a+b%3D]"},
        {"a=b=c&flag", "[a|b=c|a=b=c][flag||flag]"},
        {"a=%&&", "[a|%|a=%][||][||]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        QueryPairs pairs = query_pairs(arena, string_of(rows[i][0]));
        Buffer out = {.arena = arena};
        LIST_EACH (const QueryPair, pair, &pairs)
            buffer_format(&out, "[%s|%s|%s]", string_to_text(arena, pair->name),
                          string_to_text(arena, pair->value), string_to_text(arena, pair->written));
        assert_string_is(buffer_string(&out), rows[i][1]);
    }
}

TEST(a_name_is_found_and_removed_however_it_is_escaped) {
    static const char *const rows[][3] = {
        {"", "a", ""},
        {"a=1&b=%41&a", "a", "b=%41"},
        {"%24top=1&$top=2&top=3", "$top", "top=3"},
        {"%24top=1", "%24top", "%24top=1"},
        {"a+b=1&c=2", "a b", "c=2"},
        {"&a=1&&b=a&", "c", "&a=1&&b=a&"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        String query = string_of(rows[i][0]), name = string_of(rows[i][1]);
        assert_string_is(query_without(arena, query, name), rows[i][2]);
        assert_int_equal(query_has(arena, query, name), !text_equal(rows[i][0], rows[i][2]));
    }
}

RUN_TESTS(CASE(pairs_are_decoded_and_keep_their_spelling),
          CASE(a_name_is_found_and_removed_however_it_is_escaped))
