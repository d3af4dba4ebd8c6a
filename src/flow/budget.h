/* budget.h: how many requests a command may send, and until when. flow/send.c holds every
 * request to it. Threads may share one.
 *
 * Work ends early enough for the cleanup that is owed. Cleanup is never refused for the count, and
 * goes on past the deadline only briefly, and only while the server keeps answering. */
#ifndef AAT_FLOW_BUDGET_H
#define AAT_FLOW_BUDGET_H

#include <stdatomic.h>

#include "base/clock.h"

typedef enum { SPEND_ON_WORK, SPEND_ON_CLEANUP } Spending;

typedef struct {
    size_t limit;     /* of `sent`; 0 for none */
    Duration length;  /* 0 for no limit */
    Duration started; /* a reading of clock_monotonic */
    bool binds_plans; /* else a plan's own steps and their cleanup are outside it */

    atomic_size_t sent;
    atomic_size_t owed;     /* requests that cleanup will take */
    atomic_bool is_closing; /* from now on, every request counts as cleanup */

    _Atomic Duration usual[2];  /* how long an answer takes of late, by Spending */
    _Atomic Duration median;    /* of the work's answers, roughly */
    _Atomic Duration served_at; /* when the server last answered */
    atomic_size_t stalls; /* cleanup requests in a row that were not served, past the deadline */
} Budget;

bool budget_is_set(const Budget *budget);

/* The next three take a reading of clock_monotonic. */

/* Whether a request may start then. */
bool budget_allows(const Budget *budget, Spending spending, Duration when);

/* How long that request may take, or a pause before it; 0 for no limit. */
Duration budget_patience(const Budget *budget, Spending spending, Duration when);

void budget_note(Budget *budget, Spending spending, Duration took, bool was_served, Duration when);

/* What a request that takes so long counts as: 1, or under a time limit as many median ones. */
double budget_cost(const Budget *budget, Duration took);

/* Adds to what is owed, or takes off.  */
void budget_owe(Budget *budget, int requests);

/* The part of a budget that one plan's or one step's cases may use. */
typedef struct {
    const Budget *budget;
    size_t limit;      /* of the budget's count; 0 for none */
    Duration deadline; /* 0 for none */
} Share;

Share share_of_all(const Budget *budget);

/* One of `parts` equal parts of what is left. */
Share share_divide(const Share *share, size_t parts);

/* Whether so many requests fit, besides the cleanup, and there is still time. */
bool share_has_room(const Share *share, size_t requests);

/* 0 once it has passed, or if there is no deadline. */
Duration share_time_left(const Share *share);

#endif
