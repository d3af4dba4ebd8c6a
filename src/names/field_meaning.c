#include "names/field_meaning.h"

#include "base/list.h"
#include "names/words.h"

#define PURE_ID_WORDS "id uid uuid guid pk"
#define LOW_WORDS                                                                                  \
    "from min minimum start begin since after in lower low first earliest open source src "        \
    "origin old sender pickup departure gt gte"
#define HIGH_WORDS                                                                                 \
    "to max maximum end stop finish until till before out upper high last latest close target "    \
    "destination dest dst new recipient receiver dropoff arrival return lt lte"

bool words_end_in_id(const char *words) {
    return words_use(words_last(words), PURE_ID_WORDS);
}

bool words_mention_id(const char *words) {
    return words_use(words, PURE_ID_WORDS);
}

bool words_mean_entity(const char *words) {
    return words_use(words_last(words),
                     "parent owner user author assignee customer account member group "
                     "team project category organization");
}

bool words_mean_measure(const char *words) {
    return words_use(words,
                     "amount total subtotal price cost fee balance quantity qty count size weight "
                     "cent currency date time at version revision etag match");
}

const char *words_suggest_format(const char *words) {
    static const struct {
        const char *last_words, *format;
    } kinds[] = {
        {"cursor continuation", "cursor"},
        {"timezone tz zone", "time-zone"},
        {"language lang locale", "language"},
        {"currency", "currency"},
        {"range", "range"},
        {"match etag", "entity-tag"},
        {"sort order ordering orderby", "sort"},
        {"regex regexp pattern", "regex"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (words_use(words_last(words), kinds[i].last_words))
            return kinds[i].format;
    return "";
}

bool words_are_range_ends(const char *low, const char *high) {
    String lows = string_of(low), highs = string_of(high), a, b;
    size_t differences = 0;
    while (string_next_piece(&lows, ' ', &a)) {
        if (!string_next_piece(&highs, ' ', &b))
            return false;
        if (string_equal(a, b))
            continue;
        if (word_rank(a, LOW_WORDS) == NOT_FOUND || word_rank(b, HIGH_WORDS) == NOT_FOUND)
            return false;
        differences++;
    }
    return differences == 1 && !string_next_piece(&highs, ' ', &b);
}

bool word_means_relation(String word) {
    return word_rank(
               word,
               "parent child depend dependency block blocked by on of duplicate merge into replace "
               "related linked other with next previous reply " LOW_WORDS
               " " HIGH_WORDS) != NOT_FOUND;
}
