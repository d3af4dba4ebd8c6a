/* guessable.h: whether a text could, by its form alone, name something that was there before the
 * run. Servers are lenient: they trim, fold case, drop punctuation and read "7abc" as 7. Pure. */
#ifndef AAT_LEDGER_GUESSABLE_H
#define AAT_LEDGER_GUESSABLE_H

#include "base/string.h"

/* The fewest random characters that no one hits upon by chance. */
#define UNGUESSABLE_LENGTH 9

/* How the free text that a run makes up starts, so that people can tell what it left behind. */
#define FRESH_PREFIX "aat"

/* Whether it is too long for that. */
bool text_is_unguessable(String text);

/* Empty, spaces, . or ..: in a path, such a text addresses the collection or its parent. */
bool text_is_blank(String text);

/* Whether a lookup by ID could find something with it. `is_numeric` says that the IDs are numbers,
 * and so that no word is one. */
bool id_is_guessable(String text, bool is_numeric);

/* Whether something could already have it as its name, once both are made into slugs. */
bool key_is_guessable(String text);

/* Equal for texts that differ only in case and punctuation. */
uint64_t key_hash(String text);

/* What tells an ID from the others of its collection: the 7 of organizations/7. */
String id_own_part(String text);

#endif
