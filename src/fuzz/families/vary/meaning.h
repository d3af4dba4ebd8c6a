/* meaning.h: what a field's name and value say about it, where no schema does. */
#ifndef AAT_FUZZ_FAMILIES_VARY_MEANING_H
#define AAT_FUZZ_FAMILIES_VARY_MEANING_H

#include "names/field_meaning.h"
#include "names/words.h"
#include "openapi/schema.h"

/* The format that a field seems to have, by an ordinary value of it or else by its name; or empty.
 */
String guess_format(Arena *arena, String name, String text);

#endif
