/* lane.h: one of the threads that send cases, and what they share. */
#ifndef AAT_FUZZ_LANE_H
#define AAT_FUZZ_LANE_H

#include "fuzz/results.h"

typedef struct {
    Budget budget;
    size_t jobs;
    Results *results;
    pthread_mutex_t lock;  /* for whatever changes in the results, a plan or a target */
    pthread_rwlock_t gate; /* each case holds it; held alone, no other lane is sending */
} Lanes;

typedef struct {
    Lanes *lanes;
    Client *client;
    bool silent; /* it confirms and narrows: outside the budget, and never recorded */
    Arena *arena;
    Map setups[2]; /* see setup_of */
    size_t setup_count;

    /* Results borrow from the setup that they ran on, so what is retired is freed only when the
     * lane's owner resets this. */
    Arena *retired;
} Lane;

Lane lane_create(Lanes *lanes, Client *client, bool silent);

/* It must hold no setup. */
void lane_destroy(Lane *lane);

#endif
