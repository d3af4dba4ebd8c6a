/* effect.h: works out from a spec what an operation does, and how far that reaches. In doubt it
 * takes an operation for a write, and a write for one that reaches far. */
#ifndef AAT_OPERATION_EFFECT_H
#define AAT_OPERATION_EFFECT_H

#include "operation/operation.h"

/* Sets the effect, the subject and the peril of an operation that has its fields and neighbours.
 * Returns why there is no positive reason to send it; NULL if there is one.
 * Some frameworks document 201 for every POST, and then it says nothing: pass `ignores_201`. */
const char *operation_classify(Arena *arena, Operation *operation, bool ignores_201);

#endif
