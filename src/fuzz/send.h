/* send.h: sends the cases of some targets on lanes, and reports each. */
#ifndef AAT_FUZZ_SEND_H
#define AAT_FUZZ_SEND_H

#include "fuzz/target.h"

typedef struct {
    Target *const *targets; /* each has its `happy` result */
    size_t count;
    Budget budget;
    size_t jobs;
    bool in_plan; /* see Schedule */
} Sending;

/* Returns once every lane has retired its copies. */
void send_cases(const Sending *sending);

#endif
