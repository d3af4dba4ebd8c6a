/* lane.h: one of the threads that send cases, and what they share. */
#ifndef AAT_FUZZ_LANE_H
#define AAT_FUZZ_LANE_H

#include "fuzz/results.h"

typedef struct {
    Share share;
    atomic_size_t jobs;       /* the most that have been sending at once */
    Target *last_turned_away; /* whose case was the latest to be stopped at the door */
    size_t parked;            /* setups */

    /* About what broken creates may have made. */
    atomic_bool is_sweeping;   /* a lane is looking for it */
    atomic_size_t unsure_owed; /* requests that the budget keeps back for it */

    /* What narrowing values has taken. */
    size_t narrowing_requests;
    Duration narrowing_time;

    Results *results;
    pthread_mutex_t lock; /* for whatever changes in the results, a plan or a target */

    /* Each case holds it; held alone, no other lane is sending. */
    pthread_rwlock_t case_lock;

    /* Each write and each cleanup holds it, inside the case lock and never under `lock`. */
    pthread_rwlock_t write_lock;
} Lanes;

typedef struct {
    Lanes *lanes;
    Client *client;
    bool silent; /* it confirms and narrows: it may use what is kept back from the share, and is
                    never recorded */
    bool holds_writes;       /* alone */
    struct Setup *setups[2]; /* for the target that it is on: see setup_of */

    /* Results borrow from the setup that they ran on, so what is retired is freed only when the
     * lane's owner resets this. */
    Arena *retired;
} Lane;

/* End it with lane_end, of setup.h. */
Lane lane_silent(Lanes *lanes, Client *client);

/* Go around a write, which then waits while another lane holds the writes. They do not nest. */
void lane_begin_write(Lane *lane);
void lane_end_write(Lane *lane);

/* Keeps other lanes from starting a write, and waits for those under way: a server may give a
 * deleted ID to the next thing that it creates. Releasing what is not held does nothing. */
void lane_hold_writes(Lane *lane);
void lane_release_writes(Lane *lane);

#endif
