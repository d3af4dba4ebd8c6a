#include "names/field_meaning.h"

#include "base/list.h"
#include "names/lexicon.h"
#include "names/words.h"

bool words_mention_id(const char *words) {
    return words_use(words, ID_WORDS);
}

bool words_mean_entity(const char *words) {
    return words_use(words_last(words), ENTITY_WORDS);
}

bool words_mean_measure(const char *words) {
    return words_use(words, MEASURE_WORDS);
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
        if (!word_is_one_of(a, LOW_WORDS) || !word_is_one_of(b, HIGH_WORDS))
            return false;
        differences++;
    }
    return differences == 1 && !string_next_piece(&highs, ' ', &b);
}

bool word_means_relation(String word) {
    return word_is_one_of(word, RELATION_WORDS);
}
