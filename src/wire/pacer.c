#include "wire/pacer.h"

#include <pthread.h>

#include "base/interrupt.h"

struct Pacer {
    pthread_mutex_t turn;
    Duration interval;
    Duration next_start; /* by the monotonic clock */
};

Pacer *pacer_create(Arena *arena, Duration interval) {
    if (interval <= 0)
        return NULL;
    Pacer *pacer = ARENA_NEW(arena, Pacer);
    *pacer = (Pacer){.turn = PTHREAD_MUTEX_INITIALIZER, .interval = interval};
    return pacer;
}

/* The lane whose turn it is sleeps with the lock held. Handing out slots ahead of time would let a
 * lane that wakes late start too close to the next one. */
bool pacer_wait(Pacer *pacer, int tolerated) {
    if (!pacer)
        return true;
    pthread_mutex_lock(&pacer->turn);
    Duration wait = pacer->next_start - clock_monotonic();
    bool waited = wait <= 0 || interrupt_sleep(wait, tolerated);
    if (waited && __builtin_add_overflow(clock_monotonic(), pacer->interval, &pacer->next_start))
        pacer->next_start = INT64_MAX;
    pthread_mutex_unlock(&pacer->turn);
    return waited;
}
