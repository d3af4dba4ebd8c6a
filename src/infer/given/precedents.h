/* precedents.h: matches a recording's calls to a spec's operations, and takes from them the values
 * and the order that worked. Pure. */
#ifndef AAT_INFER_GIVEN_PRECEDENTS_H
#define AAT_INFER_GIVEN_PRECEDENTS_H

#include "infer/given/recording.h"
#include "infer/reach/given.h"
#include "operation/catalog.h"

/* Adds to `precedents`, and to `given` those of their values that are worth trying first. Returns
 * how many operations the recording has a call of. */
size_t precedents_take(Arena *arena, const Recording *recording, const Catalog *catalog,
                       Precedents *precedents, GivenValues *given);

/* What one call of that operation sent. */
Precedent precedent_of(Arena *arena, const Operation *operation, const RecordedCall *call);

#endif
