/* offers.h: the values that a text suggests for a field. The text is a line of a refusal, or the
 * field's name or description. Nothing here knows the field's schema, so the caller must check each
 * against that. Pure. */
#ifndef AAT_INFER_REACH_OFFERS_H
#define AAT_INFER_REACH_OFFERS_H

#include "base/list.h"
#include "base/string.h"

/* What it quotes or lists: `must be one of: open, closed`, `use 'draft'`. These are plain texts. */
StringList offers_quoted(Arena *arena, String text);
bool offers_are_listed(Arena *arena, String text);

/* The rest may hold expressions. */

/* Values of the formats that its words name: a duration, a time zone, base64. */
StringList offers_by_format(Arena *arena, String text);

/* Values within the bounds that it gives: numbers, texts of that length, dates that far away. */
StringList offers_by_bounds(Arena *arena, String text);

/* A text for each regular expression in it. */
StringList offers_by_pattern(Arena *arena, String text);

/* The media types in it. */
StringList offers_of_media(Arena *arena, String text);

#endif
