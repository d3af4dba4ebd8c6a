#include "unit.h"

#include "fuzz/budget.h"

TEST(requests_are_taken_only_while_they_fit) {
    atomic_size_t spent = 0;
    Budget budget = {&spent, 10};
    assert_true(budget_take(&budget, 8));
    assert_false(budget_take(&budget, 3));
    budget_settle(&budget, 8, 7);
    assert_true(budget_take(&budget, 3));
    assert_true(budget_is_spent(&budget));
}

TEST(a_share_is_a_part_of_what_is_left) {
    atomic_size_t spent = 40;
    Budget budget = {&spent, 100, clock_monotonic() + 3 * HOUR};
    Budget share = budget_share(&budget, 3);
    assert_int_equal(share.limit, 60);
    assert_in_range(budget_time_left(&share), HOUR - 10 * MINUTE, HOUR);
    assert_true(budget_take(&share, 20));
    assert_true(budget_is_spent(&share));
    assert_false(budget_is_spent(&budget));
}

TEST(nothing_is_taken_once_the_time_is_up) {
    atomic_size_t spent = 0;
    assert_false(budget_take(&(Budget){&spent, 0, clock_monotonic()}, 1));
    assert_true(budget_take(&(Budget){&spent}, 1000000));
}

RUN_TESTS(CASE(requests_are_taken_only_while_they_fit), CASE(a_share_is_a_part_of_what_is_left),
          CASE(nothing_is_taken_once_the_time_is_up))
