/* literals.h: values for a field that come from no other call. They are written as in a project:
 * free text is an expression that is new each time, so that a flow can run again and again, and a
 * date is counted from today. */
#ifndef AAT_INFER_REACH_LITERALS_H
#define AAT_INFER_REACH_LITERALS_H

#include "infer/reach/pool.h"

/* Likeliest first; never empty. The same for a field in every run. */
Fills literal_fills(Arena *arena, const Operation *operation, const RequestField *field);

/* The first of them that the spec gives as an example or default; false if there is none. */
bool example_fill(Arena *arena, const RequestField *field, Fill *fill);

/* False if the field's schema refuses the value, or a project could not hold it. */
bool literal_fill(Arena *arena, const RequestField *field, const Value *value, Fill *fill);

/* The same for a value that is the run's or the user's own, and so may hold expressions. */
bool expression_fill(Arena *arena, const RequestField *field, const Value *value, Fill *fill);

/* For a member that `object` does not list, going by its name and a line of a refusal. Never empty.
 */
PoolValues member_values(Arena *arena, const RequestField *object, String name, String line);

/* Those of the values that a text suggests (see offers.h) which suit the field. */
Fills offered_fills(Arena *arena, const RequestField *field, String text);

/* Values of the formats that the field's own name and description speak of. */
Fills described_fills(Arena *arena, const RequestField *field);

#endif
