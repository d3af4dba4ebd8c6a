#include "names/field_meaning.h"
#include "names/meaning.h"

#include "unit.h"

#include "names/words.h"

TEST(a_name_suggests_what_its_field_holds) {
    static const struct {
        const char *name;
        bool is_id, is_entity, is_measure;
        const char *format;
    } rows[] = {
        {"ownerIds", true, false, false, ""},
        {"id_token", false, false, false, ""},
        {"parent_categories", false, true, false, ""},
        {"amountCents", false, false, true, ""},
        {"Accept-Language", false, false, false, "language"},
        {"If-Match", false, false, true, "entity-tag"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *words = words_of(arena, string_of(rows[i].name));
        if (words_mean_id(words) != rows[i].is_id ||
            words_mean_entity(words) != rows[i].is_entity ||
            words_mean_measure(words) != rows[i].is_measure ||
            !text_equal(words_suggest_format(words), rows[i].format))
            fail_msg("%s", rows[i].name);
    }
}

TEST(the_ends_of_a_range_differ_in_one_word) {
    static const struct {
        const char *low, *high;
        bool are_ends;
    } rows[] = {
        {"minPrice", "maxPrice", true},  {"starts_at", "ends_at", true},
        {"maxPrice", "minPrice", false}, {"minPrice", "maxSize", false},
        {"from", "toDate", false},       {"fromDate", "to", false},
        {"from", "from", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (words_are_range_ends(words_of(arena, string_of(rows[i].low)),
                                 words_of(arena, string_of(rows[i].high))) != rows[i].are_ends)
            fail_msg("%s and %s", rows[i].low, rows[i].high);
}

RUN_TESTS(CASE(a_name_suggests_what_its_field_holds), CASE(the_ends_of_a_range_differ_in_one_word))
