/* literals.h: values for a field that come from no other call. They are written as in a project:
 * free text is an expression that is new each time, so that a flow can run again and again, and a
 * date is counted from today. */
#ifndef AAT_INFER_REACH_LITERALS_H
#define AAT_INFER_REACH_LITERALS_H

#include "infer/reach/call.h"

/* Likeliest first; never empty. The same for a field in every run. */
Fills literal_fills(Arena *arena, const Operation *operation, const RequestField *field);

/* The first of them that the spec gives as an example or default; false if there is none. */
bool example_fill(Arena *arena, const RequestField *field, Fill *fill);

/* What a text such as `must be one of: open, closed` or `use 'draft'` offers for the field. */
Fills offered_fills(Arena *arena, const RequestField *field, String text);

#endif
