#include "flow/budget.h"

/* No request, and no pause, may take more than this part of the time: one that hangs must leave
 * some for the others. */
#define PATIENCE_PARTS 4

/* How far past the deadline cleanup waits for a slow server, and goes on with a quick one. */
#define GRACE SECOND
#define LONGEST_OVERRUN (15 * SECOND)
/* One delete that fails says nothing of the others. */
#define STALL_LIMIT 3
#define SLOW_DELETE (3 * SECOND)
#define LEAST_PATIENCE (250 * MILLISECOND)

/* So long that chance does not decide it, and a run on a quick server can be repeated. */
#define SLOW_REQUEST (100 * MILLISECOND)
#define QUICK_REQUEST (5 * MILLISECOND)

static Duration shorter(Duration a, Duration b) {
    return a < b ? a : b;
}

bool budget_is_set(const Budget *budget) {
    return budget->limit > 0 || budget->length > 0;
}

static Duration time_for_cleanup(const Budget *budget) {
    Duration each = budget->usual[SPEND_ON_CLEANUP];
    each = each > 0 ? each : budget->usual[SPEND_ON_WORK];
    return shorter((Duration)budget->owed * each, budget->length / 2);
}

static bool work_fits(const Share *share, size_t requests, Duration when) {
    const Budget *budget = share->budget;
    return (share->limit == 0 || budget->sent + budget->owed + requests <= share->limit) &&
           (share->deadline == 0 || when + time_for_cleanup(budget) < share->deadline);
}

bool budget_allows(const Budget *budget, Spending spending, Duration when) {
    Share all = share_of_all(budget);
    if (spending == SPEND_ON_WORK)
        return work_fits(&all, 1, when);
    return all.deadline == 0 ||
           when < all.deadline + (budget->stalls >= STALL_LIMIT ? GRACE : LONGEST_OVERRUN);
}

Duration budget_patience(const Budget *budget, Spending spending, Duration when) {
    if (budget->length == 0)
        return 0;
    Duration deadline = budget->started + budget->length, left = deadline - when;
    Duration least = LEAST_PATIENCE + shorter(4 * budget->usual[spending], GRACE / 2);
    /* A request that is cut off may leave something behind, so one that has begun gets a moment. */
    left += spending == SPEND_ON_CLEANUP ? GRACE : -time_for_cleanup(budget);
    /* Some deletes are slow. That is no reason to leave things on a server that is well. */
    if (spending == SPEND_ON_CLEANUP && budget->served_at > 0 &&
        budget->served_at >= deadline - 2 * GRACE)
        least += SLOW_DELETE;
    Duration patience = shorter(left, budget->length / PATIENCE_PARTS + least);
    return patience > least ? patience : least;
}

void budget_note(Budget *budget, Spending spending, Duration took, bool was_served, Duration when) {
    Duration usual = budget->usual[spending], median = budget->median;
    /* Equal steps up and down come to rest where half of the answers are slower. */
    if (was_served && spending == SPEND_ON_WORK)
        budget->median = median == 0 ? took : median + (took > median ? median : -median) / 16;
    if (was_served) {
        budget->served_at = when;
        budget->usual[spending] = usual == 0 ? took : usual + (took - usual) / 32;
    }
    if (spending == SPEND_ON_CLEANUP && when >= budget->started + budget->length)
        budget->stalls = was_served ? 0 : budget->stalls + 1;
}

double budget_cost(const Budget *budget, Duration took) {
    Duration median = budget->median;
    if (budget->length == 0 || took < SLOW_REQUEST || took < median)
        return 1;
    return (double)took / (double)(median > QUICK_REQUEST ? median : QUICK_REQUEST);
}

void budget_owe(Budget *budget, int requests) {
    atomic_fetch_add(&budget->owed, (size_t)requests);
}

Share share_of_all(const Budget *budget) {
    return (Share){.budget = budget,
                   .limit = budget->limit,
                   .deadline = budget->length > 0 ? budget->started + budget->length : 0};
}

Share share_divide(const Share *share, size_t parts) {
    Share part = *share;
    size_t sent = share->budget->sent;
    if (parts <= 1)
        return part;
    if (share->limit > sent)
        part.limit = sent + (share->limit - sent + parts - 1) / parts;
    Duration left = share_time_left(share);
    part.deadline -= left - left / (Duration)parts;
    return part;
}

bool share_has_room(const Share *share, size_t requests) {
    return work_fits(share, requests, clock_monotonic());
}

Duration share_time_left(const Share *share) {
    Duration left = share->deadline - clock_monotonic();
    return share->deadline > 0 && left > 0 ? left : 0;
}
