#include "fuzz/tested.h"

/* The checks come after this many, and then after twice as many each time. */
enum { FIRST_CHECK = 8 };
/* A server that has throttled this many in a row is not going to stop. */
enum { HOPELESS_STREAK = 32 };
/* The cases or the budget may end before that. A run was shut out all the same if it ends on this
 * many, and they are a tenth of its cases; fewer may be one window of a rate limit. */
enum { SHORTEST_SHUT_OUT = 3, SHUT_OUT_PARTS = 10 };

void tested_count(Tested *tested, CaseFate fate, Door door, bool is_own_credential) {
    tested->tested += fate == CASE_ANSWERED;
    tested->throttled += fate == CASE_THROTTLED;
    tested->unsent += fate == CASE_UNSENT;
    tested->turned_away += fate == CASE_TURNED_AWAY;
    if (!is_own_credential || fate == CASE_TURNED_AWAY)
        return;
    tested->throttled_lately =
        fate == CASE_ANSWERED ? 0 : tested->throttled_lately + (fate == CASE_THROTTLED);
    if (door != DOOR_PASSED) {
        tested->streak++;
        tested->streak_tested += fate == CASE_ANSWERED;
        tested->streak_has_refusal |= door != DOOR_THROTTLED;
    } else if (fate == CASE_ANSWERED) {
        tested->streak = tested->streak_tested = 0;
        tested->streak_has_refusal = false;
    }
}

bool tested_needs_check(const Tested *tested, bool is_last) {
    size_t streak = tested->streak;
    return !tested->lockout &&
           (is_last ? streak > 1 : streak >= FIRST_CHECK && (streak & (streak - 1)) == 0);
}

bool tested_must_stop(const Tested *tested) {
    return tested->lockout || tested->streak - tested->streak_tested >= HOPELESS_STREAK;
}

void tested_note_lockout(Tested *tested, const char *answer) {
    tested->lockout = answer;
    tested->tested -= tested->streak_tested;
    tested->turned_away += tested->streak_tested;
    tested->streak_tested = 0;
}

const char *tested_doubt(Arena *arena, const Tested *tested, const char *idle) {
    size_t lost = tested->throttled + tested->unsent, all = tested->tested + lost;
    if (tested->lockout)
        return text_format(arena,
                           "the credential stopped working: a request that had worked got %s; give "
                           "one that lasts the whole run",
                           tested->lockout);
    size_t last = tested->throttled_lately;
    bool is_shut_out =
        last >= HOPELESS_STREAK || (last >= SHORTEST_SHUT_OUT && last * SHUT_OUT_PARTS >= all);
    if (is_shut_out || ((lost > tested->tested || tested_must_stop(tested)) &&
                        tested->throttled >= tested->unsent))
        return text_format(arena,
                           "%zu of %zu cases were throttled; raise the server's rate limit, or "
                           "send more slowly",
                           tested->throttled, all);
    if (lost > tested->tested)
        return text_format(arena,
                           "%zu of %zu cases were not sent; their records in the archive say why",
                           tested->unsent, all);
    if (tested->tested == 0 && tested->turned_away > 0)
        return "every case was refused for its credential; check that and what it may do";
    return tested->tested == 0 ? idle : NULL;
}
