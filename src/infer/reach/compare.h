/* compare.h: whether two readings of one address show the same older data. Pure.
 *
 * What the run has added is no difference, nor is a row that additions have pushed off the page,
 * nor a value that moves by itself. */
#ifndef AAT_INFER_REACH_COMPARE_H
#define AAT_INFER_REACH_COMPARE_H

#include "data/value.h"

typedef struct {
    Arena *arena;
    const NameList *moving; /* paths that are known to differ from one read to the next */
    bool is_final; /* the run's own rows are gone, so totals and stocks should be back too */

    /* Whether a text shows that the run made the row that holds it. May be NULL. */
    bool (*is_mark)(void *state, String text);
    void *state;

    NameList changed; /* the results: paths such as items.[id=7].owner, a few at most */
    size_t added;     /* rows that are new, and have a mark */
} Comparison;

void compare_readings(Comparison *comparison, const Value *before, const Value *after);

#endif
