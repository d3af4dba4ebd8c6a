/* budget.h: how many requests may still be sent, and until when. Threads may share one. */
#ifndef AAT_FUZZ_BUDGET_H
#define AAT_FUZZ_BUDGET_H

#include <stdatomic.h>

#include "base/clock.h"

typedef struct {
    atomic_size_t *spent; /* shared with the budget that this is a share of */
    size_t limit;         /* of `*spent`; 0 for none */
    Duration deadline;    /* a reading of clock_monotonic; 0 for none */
} Budget;

bool budget_is_set(const Budget *budget);
bool budget_is_spent(const Budget *budget);
bool budget_is_late(const Budget *budget);

/* Counts that many requests, unless they do not fit or the time is up. */
bool budget_take(const Budget *budget, size_t requests);

/* Corrects the count once it is known how many requests were sent for those that were taken. */
void budget_settle(const Budget *budget, size_t taken, size_t sent);

/* One of `parts` equal parts of what is left. */
Budget budget_share(const Budget *budget, size_t parts);

/* 0 once it has passed, or if there is no deadline. */
Duration budget_time_left(const Budget *budget);

#endif
