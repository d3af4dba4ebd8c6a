/* pacer.h: keeps a least time between the starts of requests, across all lanes of a command. */
#ifndef AAT_WIRE_PACER_H
#define AAT_WIRE_PACER_H

#include "base/clock.h"

typedef struct Pacer Pacer;

/* Lives as long as `arena`. NULL, which paces nothing, if `interval` is 0. */
Pacer *pacer_create(Arena *arena, Duration interval);

/* Waits for the caller's turn. False after more than `tolerated` interrupts. Accepts NULL. */
bool pacer_wait(Pacer *pacer, int tolerated);

#endif
