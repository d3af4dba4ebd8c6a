/* name_words.h: the words that a field's name is made of. */
#ifndef AAT_BASE_NAME_WORDS_H
#define AAT_BASE_NAME_WORDS_H

#include "base/list.h"

/* In lower case: endsAt, ends-at and ENDS_AT all give "ends" and "at". */
StringList name_words(Arena *arena, String name);

/* Whether `word` is among `choices`, which are separated by spaces. */
bool word_is_one_of(String word, const char *choices);

#endif
