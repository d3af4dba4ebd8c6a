/* literals.h: values for a slot that come from no other call. They are written as in a project:
 * free text is an expression that is new each time, so that a flow can run again and again, and a
 * date is counted from today. */
#ifndef AAT_INFER_LITERALS_H
#define AAT_INFER_LITERALS_H

#include "infer/call.h"

/* Likeliest first; never empty. The same for a slot in every run. */
Fills literal_fills(Arena *arena, const Endpoint *endpoint, const Slot *slot);

/* The first of them that the spec gives as an example or default; false if there is none. */
bool example_fill(Arena *arena, const Slot *slot, Fill *fill);

/* What a text such as `must be one of: open, closed` or `use 'draft'` offers for the slot. */
Fills offered_fills(Arena *arena, const Slot *slot, String text);

/* Whether an ID is too long to be hit upon by chance. */
bool text_is_unguessable(String text);

#endif
