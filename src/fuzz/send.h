/* send.h: sends the cases of some targets on lanes, and reports each. */
#ifndef AAT_FUZZ_SEND_H
#define AAT_FUZZ_SEND_H

#include "fuzz/results.h"

typedef struct {
    Targets targets; /* at least one; each has its `happy` result */
    Results *results;
    Share share;
    size_t jobs;
    bool adds_lanes; /* see FuzzOptions */
    bool in_plan;    /* see Scheduler */
} Sending;

/* Returns once every lane has retired its copies. */
void send_cases(const Sending *sending);

#endif
