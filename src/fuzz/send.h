/* send.h: sends the cases of some targets on lanes, and reports each. */
#ifndef AAT_FUZZ_SEND_H
#define AAT_FUZZ_SEND_H

#include "fuzz/results.h"

typedef struct {
    Targets targets; /* each has its `happy` result */
    Results *results;
    Budget budget;
    size_t jobs;
    bool in_plan; /* see Scheduler */
} Sending;

/* Returns once every lane has retired its copies. */
void send_cases(const Sending *sending);

#endif
