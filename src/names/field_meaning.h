/* field_meaning.h: what a field's name suggests about the values that it takes. All take the
 * result of words_of, and are pure. */
#ifndef AAT_NAMES_FIELD_MEANING_H
#define AAT_NAMES_FIELD_MEANING_H

#include "base/string.h"

/* It speaks of an ID anywhere, as a description may. */
bool words_mention_id(const char *words);

/* A thing that has an ID, so that a whole number of this name counts nothing: owner, parent. */
bool words_mean_entity(const char *words);

/* An amount or a time, which names no resource: totalPrice, createdAt. */
bool words_mean_measure(const char *words);

/* The format that it suggests, such as "cursor" or "time-zone"; or "". */
const char *words_suggest_format(const char *words);

/* Whether the two are the same but for one word, a low and a high one: minPrice and maxPrice. */
bool words_are_range_ends(const char *low, const char *high);

/* Whether one word says how two things are related: parent, target, next. */
bool word_means_relation(String word);

#endif
