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

static inline const Target *cause_target(const Cause *cause) {
    return cause->example.origin;
}

static inline bool cause_fails(const Cause *cause) {
    return target_fails_on(cause_target(cause), cause->finding) && !cause->is_excused;
}

/* Its example, as a case that can be sent again. */
static inline Regression cause_regression(const Cause *cause) {
    Regression regression = {.target = cause_target(cause),
                             .fuzz_case = cause->example.fuzz_case,
                             .later = cause->example.later_id};
    regression.fuzz_case.found = cause->finding;
    return regression;
}

#endif
