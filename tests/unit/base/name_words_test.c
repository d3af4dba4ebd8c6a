#include "unit.h"

#include "base/name_words.h"

TEST(a_name_splits_at_separators_and_humps) {
    static const char *const rows[][2] = {
        {"endsAt", "ends at "},
        {"--ENDS_AT", "ends at "},
        {"HTTPCode", "http code "},
        {"userIDs", "user ids "},
        {"ipv4Address[]", "ipv4 address "},
        {"é", ""},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        StringList words = name_words(arena, string_of(rows[i][0]));
        Buffer joined = {.arena = arena};
        LIST_EACH (const String, word, &words)
            buffer_format(&joined, "%s ", word->bytes);
        assert_string_equal(buffer_text(&joined), rows[i][1]);
    }
}

RUN_TESTS(CASE(a_name_splits_at_separators_and_humps))
