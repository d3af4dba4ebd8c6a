#include "fuzz/pace.h"

enum { ANSWERS_PER_LANE = 6, RESTS_AFTER_QUEUE = 8, RESTS_AFTER_THROTTLE = 40 };

/* With answers faster than this, our own work is the limit, and one lane keeps the run repeatable.
 */
#define QUICK_ANSWER (3 * MILLISECOND)

static void set_lanes(Pace *pace, size_t lanes, size_t rests) {
    *pace = (Pace){.lanes = lanes < 1            ? 1
                            : lanes > pace->most ? pace->most
                                                 : lanes,
                   .most = pace->most,
                   .alone = pace->alone,
                   .rests = rests};
}

void pace_note(Pace *pace, Duration took, Duration usual, bool is_throttled) {
    if (is_throttled) {
        set_lanes(pace, pace->lanes / 2, RESTS_AFTER_THROTTLE);
        return;
    }
    pace->took += took;
    pace->usual += usual;
    if (++pace->answers < ANSWERS_PER_LANE * (pace->lanes + 1))
        return;
    double ratio = (double)(pace->took + 1) / (double)(pace->usual + 1);
    if (pace->lanes == 1)
        pace->alone = ratio;
    /* How many lanes' worth of work gets done. */
    double gain = (double)pace->lanes * pace->alone / ratio;
    bool is_quick = pace->took < QUICK_ANSWER * (Duration)pace->answers;
    if (pace->lanes > 1 && gain < 1 + 0.15 * (double)pace->lanes)
        set_lanes(pace, pace->lanes / 2, RESTS_AFTER_QUEUE);
    else if (pace->rests == 0 && !is_quick && gain > 0.6 * (double)pace->lanes)
        set_lanes(pace, pace->lanes * 2, 0);
    else
        set_lanes(pace, pace->lanes, pace->rests - (pace->rests > 0));
}
