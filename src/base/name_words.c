#include "base/name_words.h"

static bool is_upper(char c) {
    return c != ascii_lower(c);
}

static bool is_lower(char c) {
    return c != ascii_upper(c);
}

/* A capital starts a word after a small letter, and as the last of a run that a small letter
 * follows (HTTPCode), unless that is only a plural (IDs). */
static bool starts_word(String name, size_t at) {
    if (at == 0 || !is_upper(name.bytes[at]))
        return false;
    String rest = string_slice(name, at + 1, NOT_FOUND);
    return !is_upper(name.bytes[at - 1]) ||
           (rest.length > 1 && is_lower(rest.bytes[0]) && is_lower(rest.bytes[1]));
}

StringList name_words(Arena *arena, String name) {
    StringList words = {0};
    size_t start = 0;
    for (size_t at = 0; at <= name.length; at++) {
        bool is_part = at < name.length && ascii_is_alphanumeric(name.bytes[at]);
        if (is_part && !starts_word(name, at))
            continue;
        if (at > start)
            LIST_PUSH(arena, &words, string_lower(arena, string_slice(name, start, at)));
        start = at + !is_part;
    }
    return words;
}

bool word_is_one_of(String word, const char *choices) {
    String rest = string_of(choices);
    for (String choice; string_next_piece(&rest, ' ', &choice);)
        if (string_equal(word, choice))
            return true;
    return false;
}
