/* words.h: names reduced to words, so that `branch_protections`, `BranchProtection` and
 * `branch-protection` compare equal. Words are in lower case and singular, with one space between
 * them; a vocabulary is written the same way. */
#ifndef AAT_NAMES_WORDS_H
#define AAT_NAMES_WORDS_H

#include "base/list.h"

/* As they are spelt, in lower case: endsAt, ends-at and ENDS_AT all give "ends" and "at". */
StringList name_words(Arena *arena, String name);

const char *words_of(Arena *arena, String name);

/* Whether `name` ends in a plural. */
bool name_is_plural(Arena *arena, String name);

/* The words of `name` that were plurals, and so are nouns: "reset" for resets.create. */
const char *plural_words_of(Arena *arena, String name);

/* Ignores the spaces, so "user name" is "username". No words equal nothing. */
bool words_equal(const char *a, const char *b);

/* Both match whole words, and are false for an empty `phrase`. */
bool words_contain(const char *words, const char *phrase);
bool words_end_with(const char *words, const char *phrase);

/* Whether any of the words is in the vocabulary. */
bool words_use(const char *words, const char *vocabulary);

/* Whether they contain one of the phrases, which have | between them. */
bool words_say(const char *words, const char *phrases);

bool word_is_one_of(String word, const char *vocabulary);

/* The place of `word` in the vocabulary, from 0; or NOT_FOUND. */
size_t word_rank(String word, const char *vocabulary);

/* Whether a word of each starts alike, as "shipped" and "shipment" do. */
bool words_share_stem(const char *a, const char *b);

/* Points into `words`. */
const char *words_last(const char *words);

const char *words_but_last(Arena *arena, const char *words);
const char *words_without(Arena *arena, const char *words, const char *vocabulary);
const char *words_join(Arena *arena, const char *a, const char *b);

/* "branch protection id" gives branchProtectionId. */
const char *words_to_camel_case(Arena *arena, const char *words);

#endif
