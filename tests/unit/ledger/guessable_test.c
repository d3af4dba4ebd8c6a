#include "ledger/guessable.h"

#include "../unit.h"

TEST(an_id_is_guessable_if_a_lenient_server_could_find_something_by_it) {
    static const struct {
        const char *text;
        bool as_text, as_number;
    } rows[] = {
        {"1", true, true},
        {" 7 ", true, true},
        {"007", true, true},
        {"+3", true, true},
        {"7abc", true, true},
        {"1.5", true, true},
        {"*", true, true},
        {"x/../1", true, true},
        {"00000000-0000-0000-0000-000000000001", true, true},
        {"admin", true, false},
        {"1934567890", false, false},
        {"aat3k9x0qz", false, false},
        {"3fa9c2d1-77b0-4e41-8c54-27906eb5a44f", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (id_is_guessable(string_of(rows[i].text), false) != rows[i].as_text ||
            id_is_guessable(string_of(rows[i].text), true) != rows[i].as_number)
            fail_msg("\"%s\"", rows[i].text);
}

TEST(a_name_is_judged_as_the_slug_that_it_would_become) {
    assert_true(key_is_guessable(STRING("  A-d.m_i n!!!!!!")));
    assert_false(key_is_guessable(STRING("aat3k9x0qz")));
    assert_true(key_hash(STRING("My Team!")) == key_hash(STRING("my-team")));
    assert_false(key_hash(STRING("team1")) == key_hash(STRING("team2")));
}

RUN_TESTS(CASE(an_id_is_guessable_if_a_lenient_server_could_find_something_by_it),
          CASE(a_name_is_judged_as_the_slug_that_it_would_become))
