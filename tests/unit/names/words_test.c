#include "unit.h"

#include "names/words.h"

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

TEST(phrases_match_whole_words) {
    static const struct {
        const char *text;
        bool says;
    } rows[] = {{"Name is NOT SET.", true},       {"missing", true},
                {"cannot settle", false},         {"dismissing", false},
                {"dismissing the missing", true}, {"", false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(words_say(words_of(arena, string_of(rows[i].text)), "not set|missing"),
                         rows[i].says);
}

RUN_TESTS(CASE(phrases_match_whole_words), CASE(a_name_splits_at_separators_and_humps))
