/* effect.h: guesses from a spec what an operation does, and how far that reaches. In doubt it
 * takes an operation for a write, and a write for one that reaches far. */
#ifndef AAT_INFER_EFFECT_H
#define AAT_INFER_EFFECT_H

#include "infer/endpoint.h"

/* Sets `effect`, `surely_creates` and the subject of an outlined endpoint.
 * Returns why it may change more than one resource that a run can make; NULL if it should not. */
const char *endpoint_classify(Arena *arena, Endpoint *endpoint);

#endif
