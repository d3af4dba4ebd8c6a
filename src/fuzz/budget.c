#include "fuzz/budget.h"

bool budget_is_set(const Budget *budget) {
    return budget->limit > 0 || budget->deadline > 0;
}

bool budget_is_late(const Budget *budget) {
    return budget->deadline > 0 && clock_monotonic() >= budget->deadline;
}

bool budget_is_spent(const Budget *budget) {
    return (budget->limit > 0 && atomic_load(budget->spent) >= budget->limit) ||
           budget_is_late(budget);
}

bool budget_take(const Budget *budget, size_t requests) {
    if (budget_is_late(budget))
        return false;
    size_t spent = atomic_load(budget->spent);
    do {
        if (budget->limit > 0 && spent + requests > budget->limit)
            return false;
    } while (!atomic_compare_exchange_weak(budget->spent, &spent, spent + requests));
    return true;
}

void budget_settle(const Budget *budget, size_t taken, size_t sent) {
    if (sent != taken)
        atomic_fetch_add(budget->spent, sent - taken);
}

Duration budget_time_left(const Budget *budget) {
    Duration left = budget->deadline - clock_monotonic();
    return budget->deadline > 0 && left > 0 ? left : 0;
}

Budget budget_share(const Budget *budget, size_t parts) {
    Budget share = *budget;
    size_t spent = atomic_load(budget->spent);
    if (parts <= 1)
        return share;
    if (budget->limit > spent)
        share.limit = spent + (budget->limit - spent + parts - 1) / parts;
    Duration left = budget_time_left(budget);
    share.deadline -= left - left / (Duration)parts;
    return share;
}
