#include "base/lanes.h"

#include <pthread.h>
#include <stdbool.h>

#include "base/arena.h"

/* Parsers recurse as deep on a lane as on the main thread. */
#define STACK_SIZE ((size_t)8 * 1024 * 1024)

typedef struct {
    void (*work)(void *state, size_t lane);
    void *state;
    size_t index;
    pthread_t thread;
    bool started;
} LaneThread;

static void *run_lane(void *argument) {
    const LaneThread *lane = argument;
    lane->work(lane->state, lane->index);
    return NULL;
}

void lanes_run(size_t count, void (*work)(void *state, size_t lane), void *state) {
    Arena *arena = arena_create();
    LaneThread *lanes = ARENA_ARRAY(arena, LaneThread, count);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (size_t i = 0; i < count; i++) {
        lanes[i] = (LaneThread){.work = work, .state = state, .index = i};
        if (i > 0)
            lanes[i].started =
                pthread_create(&lanes[i].thread, &attributes, run_lane, &lanes[i]) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (lanes[i].started)
            pthread_join(lanes[i].thread, NULL);
        else
            work(state, i);
    }
    pthread_attr_destroy(&attributes);
    arena_destroy(arena);
}
