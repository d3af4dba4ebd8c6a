/* lane.h: one of the threads that send cases, and what they share. */
#ifndef AAT_FUZZ_LANE_H
#define AAT_FUZZ_LANE_H

#include "fuzz/target.h"

typedef struct {
    Budget budget;
    size_t jobs;
    pthread_mutex_t lock;  /* for whatever changes in a Fuzzer, a Target or a PlanRun */
    pthread_rwlock_t gate; /* each case holds it; held alone, no other lane is sending */
} Session;

typedef struct Setup Setup;

typedef struct {
    Session *session;
    Client *client;
    bool silent; /* it confirms and narrows: outside the budget, and never recorded */
    Arena *arena;
    Map setups[2]; /* Target to Setup: on the plan's own, and on a copy */
    size_t setup_count;

    /* Results borrow from the setup that they ran on, so what is retired is freed only when the
     * lane's owner resets this. */
    Arena *retired;
} Lane;

Lane lane_create(Session *session, Client *client, bool silent);

/* It must have left every target. */
void lane_destroy(Lane *lane);

/* The lane's setup for a target, made on first use. */
Setup *lane_setup(Lane *lane, Target *target, bool is_copy);

/* Retires and forgets the lane's setups for a target. */
void lane_leave(Lane *lane, const Target *target);

#endif
