/* locate.h: finds the value for a field in what a supplier really answered, so that it works as
 * well where a spec says nothing of its responses; and tells whose resource that value names. Pure.
 */
#ifndef AAT_INFER_REACH_LOCATE_H
#define AAT_INFER_REACH_LOCATE_H

#include "infer/reach/call.h"
#include "operation/suppliers.h"

/* The likeliest few fills, best first. `source` is the supplier's call and `answer` its success. */
Fills locate_fills(Arena *arena, const RequestField *field, const Supplier *supplier,
                   const Call *source, const Answer *answer);

/* A field of the answer that has the field's name, or whose number `complaint` quotes: the amount
 * to pay, the version to update. */
bool locate_echo(Arena *arena, const RequestField *field, const Call *source, const Answer *answer,
                 const char *complaint, Fill *fill);

/* The ID that a maker's answer gives for the thing itself; or NULL. */
const Value *locate_own_id(Arena *arena, const Call *maker, const Answer *answer);

/* Whether `read` shows another resource than the one that `made` tells of. */
bool answers_disagree(Arena *arena, const Call *maker, const Answer *made, const Answer *read);

#endif
