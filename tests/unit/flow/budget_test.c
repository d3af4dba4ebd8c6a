#include "flow/budget.h"

#include "unit.h"

TEST(work_leaves_room_for_the_cleanup_that_is_owed) {
    Budget budget = {.limit = 10, .sent = 6};
    budget_owe(&budget, 3);
    assert_true(budget_allows(&budget, SPEND_ON_WORK, 0));
    budget_owe(&budget, 1);
    assert_false(budget_allows(&budget, SPEND_ON_WORK, 0));
    budget.sent = 99;
    assert_true(budget_allows(&budget, SPEND_ON_CLEANUP, HOUR));
    assert_int_equal(budget_patience(&budget, SPEND_ON_WORK, 0), 0);
}

TEST(work_ends_as_early_as_the_cleanup_will_take) {
    Budget budget = {.length = MINUTE, .owed = 100};
    budget_note(&budget, SPEND_ON_CLEANUP, 100 * MILLISECOND, true, 0);
    assert_true(budget_allows(&budget, SPEND_ON_WORK, 49 * SECOND));
    assert_false(budget_allows(&budget, SPEND_ON_WORK, 51 * SECOND));
    budget.owed = 100000;
    assert_true(budget_allows(&budget, SPEND_ON_WORK, 29 * SECOND));
}

TEST(cleanup_overruns_only_while_the_server_answers) {
    Budget budget = {.length = MINUTE};
    budget_note(&budget, SPEND_ON_CLEANUP, SECOND, false, 30 * SECOND);
    assert_true(budget_allows(&budget, SPEND_ON_CLEANUP, 70 * SECOND));
    assert_false(budget_allows(&budget, SPEND_ON_CLEANUP, 80 * SECOND));
    for (int i = 0; i < 3; i++) {
        assert_true(budget_allows(&budget, SPEND_ON_CLEANUP, 62 * SECOND));
        budget_note(&budget, SPEND_ON_CLEANUP, SECOND, false, 61 * SECOND);
    }
    assert_false(budget_allows(&budget, SPEND_ON_CLEANUP, 62 * SECOND));
}

TEST(a_slow_delete_is_waited_for_if_the_server_has_just_answered) {
    Budget budget = {.length = MINUTE};
    budget_note(&budget, SPEND_ON_WORK, MILLISECOND, true, 30 * SECOND);
    assert_in_range(budget_patience(&budget, SPEND_ON_CLEANUP, 61 * SECOND), 1, SECOND);
    budget_note(&budget, SPEND_ON_CLEANUP, MILLISECOND, true, 60 * SECOND);
    assert_in_range(budget_patience(&budget, SPEND_ON_CLEANUP, 61 * SECOND), 3 * SECOND,
                    4 * SECOND);
}

TEST(no_request_takes_much_of_the_time_or_goes_far_past_its_end) {
    Budget budget = {.length = 40 * SECOND};
    assert_in_range(budget_patience(&budget, SPEND_ON_WORK, 0), 10 * SECOND, 11 * SECOND);
    assert_int_equal(budget_patience(&budget, SPEND_ON_WORK, 37 * SECOND), 3 * SECOND);
    assert_in_range(budget_patience(&budget, SPEND_ON_CLEANUP, 45 * SECOND), 1, SECOND);
}

TEST(a_share_is_a_part_of_what_is_left) {
    Budget budget = {.limit = 100, .length = 3 * HOUR, .started = clock_monotonic(), .sent = 40};
    Share all = share_of_all(&budget), share = share_divide(&all, 3);
    assert_true(share_has_room(&share, 20));
    assert_false(share_has_room(&share, 21));
    assert_in_range(share_time_left(&share), HOUR - 10 * MINUTE, HOUR);
}

RUN_TESTS(CASE(work_leaves_room_for_the_cleanup_that_is_owed),
          CASE(work_ends_as_early_as_the_cleanup_will_take),
          CASE(cleanup_overruns_only_while_the_server_answers),
          CASE(a_slow_delete_is_waited_for_if_the_server_has_just_answered),
          CASE(no_request_takes_much_of_the_time_or_goes_far_past_its_end),
          CASE(a_share_is_a_part_of_what_is_left))
