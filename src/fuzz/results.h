/* results.h: what the cases of some plans that are sent together have come to. Guarded by the
 * lanes' lock. */
#ifndef AAT_FUZZ_RESULTS_H
#define AAT_FUZZ_RESULTS_H

#include "fuzz/causes/cause.h"
#include "fuzz/save.h"
#include "fuzz/tested.h"

typedef struct {
    Arena *arena;
    Tested tested;
    Map servers;                       /* see servers.h */
    const char *told_loss;             /* the loss of a server that was last warned of */
    Map kinds, namesakes, value_names; /* see promise.h */
    size_t first_crashes;              /* the sum of the kinds' `crashes` */
    size_t draws_kept;                 /* in bytes; see draws.h */
    Causes *causes;                    /* NULL unless findings are grouped */
    LIST(Regression) regressions;

    size_t cases;
    size_t cases_at_news; /* when an answer was last new */
    Duration time_at_news;
} Results;

#endif
