/* effect.h: guesses from a spec what an operation does, and how far that reaches. In doubt it
 * takes an operation for a write, and a write for one that reaches far. */
#ifndef AAT_OPERATION_EFFECT_H
#define AAT_OPERATION_EFFECT_H

#include "operation/operation.h"

/* Sets `effect`, `surely_creates` and the subject of an outlined operation.
 * Returns why it may change more than one resource that a run can make; NULL if it should not. */
const char *operation_classify(Arena *arena, Operation *operation);

#endif
