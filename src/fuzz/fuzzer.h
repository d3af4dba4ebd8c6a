/* fuzzer.h: the inside of a Fuzzer, for the files that implement fuzz.h. */
#ifndef AAT_FUZZ_FUZZER_H
#define AAT_FUZZ_FUZZER_H

#include "fuzz/results.h"

struct Fuzzer {
    FuzzedPlan plan;
    Targets targets;
    Results *results; /* the first one's, once several are sent together */
};

#endif
