/* pace.h: how many lanes a server takes. Lanes are added while answers come about as fast as on
 * one, and taken away when they only queue up, or are throttled. Pure. */
#ifndef AAT_FUZZ_PACE_H
#define AAT_FUZZ_PACE_H

#include "base/clock.h"

/* Start with `Pace pace = {.lanes = 1, .most = N};`. */
typedef struct {
    size_t lanes, most;

    size_t answers; /* since `lanes` was last decided */
    Duration took, usual;
    double alone; /* `took` over `usual`, on one lane */
    size_t rests; /* decisions to pass before a lane is added again */
} Pace;

/* `usual` is how long that operation took on the happy path. */
void pace_note(Pace *pace, Duration took, Duration usual, bool is_throttled);

#endif
