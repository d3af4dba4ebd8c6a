/* slots.h: takes an operation's request apart. For catalog.c and effect.c. */
#ifndef AAT_INFER_SLOTS_H
#define AAT_INFER_SLOTS_H

#include "infer/endpoint.h"

/* Fills `shape`, `segment`, `noun`, the answer and the slots of an endpoint that has its
 * operation. The slots are bounded in depth and number, whatever the schemas. */
void endpoint_outline(Arena *arena, Endpoint *endpoint);

/* Marks one of its slots as naming the resource that it is about. The first is its `subject`. */
void endpoint_set_subject(Endpoint *endpoint, const Slot *slot);

#endif
