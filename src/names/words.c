#include "names/words.h"

#include "base/buffer.h"

#define STEM_LENGTH 4

static bool is_upper(char c) {
    return c != ascii_lower(c);
}

static bool is_lower(char c) {
    return c != ascii_upper(c);
}

/* A capital starts a word after a small letter, and as the last of a run that a small letter
 * follows (HTTPCode), unless that is only a plural (IDs). */
static bool starts_word(String name, size_t at) {
    if (!is_upper(name.bytes[at]))
        return false;
    if (!is_upper(name.bytes[at - 1]))
        return true;
    String rest = string_slice(name, at + 1, NOT_FOUND);
    return rest.length > 1 && is_lower(rest.bytes[0]) && is_lower(rest.bytes[1]);
}

static void make_singular(Buffer *out, size_t start) {
    static const struct {
        const char *ending, *replacement;
    } rules[] = {{"caches", "cache"}, {"ies", "y"},   {"sses", "ss"}, {"tuses", "tus"},
                 {"iases", "ias"},    {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"},
                 {"ss", "ss"},        {"us", "us"},   {"is", "is"},   {"s", ""}};
    String word = string_slice(buffer_string(out), start, NOT_FOUND);
    for (size_t i = 0; word.length > 2 && i < COUNT_OF(rules); i++) {
        if (!string_ends_with(word, string_of(rules[i].ending)))
            continue;
        out->length -= strlen(rules[i].ending);
        buffer_add_text(out, rules[i].replacement);
        return;
    }
}

/* The first word from `*at` on, in the case that it has; empty if there is none. */
static String next_word(String name, size_t *at) {
    while (*at < name.length && !ascii_is_alphanumeric(name.bytes[*at]))
        ++*at;
    size_t start = *at;
    while (*at < name.length && ascii_is_alphanumeric(name.bytes[*at]) &&
           (*at == start || !starts_word(name, *at)))
        ++*at;
    return string_slice(name, start, *at);
}

StringList name_words(Arena *arena, String name) {
    StringList words = {0};
    size_t at = 0;
    for (String word; (word = next_word(name, &at)).length > 0;)
        LIST_PUSH(arena, &words, string_lower(arena, word));
    return words;
}

static const char *split(Arena *arena, String name, bool only_plurals) {
    Buffer out = {.arena = arena};
    size_t at = 0;
    for (String word; (word = next_word(name, &at)).length > 0;) {
        buffer_add_text(&out, out.length > 0 ? " " : "");
        size_t start = out.length;
        for (size_t i = 0; i < word.length; i++)
            buffer_add_byte(&out, ascii_lower(word.bytes[i]));
        make_singular(&out, start);
        if (only_plurals && out.length == start + word.length)
            out.length = start - (start > 0);
    }
    return buffer_text(&out);
}

const char *words_of(Arena *arena, String name) {
    return split(arena, name, false);
}

const char *plural_words_of(Arena *arena, String name) {
    return split(arena, name, true);
}

bool name_is_plural(Arena *arena, String name) {
    String word = string_of(words_last(words_of(arena, name)));
    return string_ends_with(name, STRING("s")) &&
           !string_ends_with(string_lower(arena, name), word);
}

bool words_equal(const char *a, const char *b) {
    if (!*a)
        return false;
    for (;; a++, b++) {
        a += *a == ' ';
        b += *b == ' ';
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool contain(const char *words, String phrase) {
    String all = string_of(words);
    for (size_t at = 0; phrase.length > 0 && (at = string_find(all, phrase, at)) != NOT_FOUND; at++)
        if ((at == 0 || words[at - 1] == ' ') &&
            (words[at + phrase.length] == ' ' || !words[at + phrase.length]))
            return true;
    return false;
}

bool words_contain(const char *words, const char *phrase) {
    return contain(words, string_of(phrase));
}

bool words_say(const char *words, const char *phrases) {
    for (String rest = string_of(phrases), phrase; string_next_piece(&rest, '|', &phrase);)
        if (contain(words, phrase))
            return true;
    return false;
}

bool words_end_with(const char *words, const char *phrase) {
    size_t whole = strlen(words), part = strlen(phrase);
    return part > 0 && string_ends_with(string_of(words), string_of(phrase)) &&
           (whole == part || words[whole - part - 1] == ' ');
}

size_t word_rank(String word, const char *vocabulary) {
    for (size_t rank = 0; word.length > 0 && *vocabulary; rank++) {
        const char *end = vocabulary;
        while (*end && *end != ' ')
            end++;
        if (string_equal(word, (String){vocabulary, (size_t)(end - vocabulary)}))
            return rank;
        vocabulary = *end ? end + 1 : end;
    }
    return NOT_FOUND;
}

bool word_is_one_of(String word, const char *vocabulary) {
    return word_rank(word, vocabulary) != NOT_FOUND;
}

bool words_use(const char *words, const char *vocabulary) {
    for (String rest = string_of(words), word; string_next_piece(&rest, ' ', &word);)
        if (word_rank(word, vocabulary) != NOT_FOUND)
            return true;
    return false;
}

bool words_share_stem(const char *a, const char *b) {
    for (String rest = string_of(a), word; string_next_piece(&rest, ' ', &word);)
        for (String others = string_of(b), other; string_next_piece(&others, ' ', &other);)
            if (word.length >= STEM_LENGTH &&
                string_starts_with(other, string_slice(word, 0, STEM_LENGTH)))
                return true;
    return false;
}

const char *words_last(const char *words) {
    const char *space = strrchr(words, ' ');
    return space ? space + 1 : words;
}

const char *words_but_last(Arena *arena, const char *words) {
    return string_to_text(arena, string_trim((String){words, (size_t)(words_last(words) - words)}));
}

const char *words_without(Arena *arena, const char *words, const char *vocabulary) {
    Buffer out = {.arena = arena};
    for (String rest = string_of(words), word; string_next_piece(&rest, ' ', &word);) {
        if (word_rank(word, vocabulary) != NOT_FOUND)
            continue;
        buffer_add_text(&out, out.length > 0 ? " " : "");
        buffer_add(&out, word);
    }
    return buffer_text(&out);
}

const char *words_join(Arena *arena, const char *a, const char *b) {
    return text_format(arena, "%s%s%s", a, *a && *b ? " " : "", b);
}

const char *words_to_camel_case(Arena *arena, const char *words) {
    Buffer out = {.arena = arena};
    for (const char *at = words; *at; at++)
        if (*at != ' ')
            buffer_add_byte(&out, at > words && at[-1] == ' ' ? ascii_upper(*at) : *at);
    return buffer_text(&out);
}
