/* reach.h: finds, by trying, a call that works for each chosen operation, and the call that undoes
 * each one that makes something. What it makes on the way is in the ledger. */
#ifndef AAT_INFER_REACH_REACH_H
#define AAT_INFER_REACH_REACH_H

#include "infer/reach/discovery.h"
#include "operation/catalog.h"

typedef struct {
    const Catalog *catalog;
    Discovery *discoveries; /* by Operation.index */
    Watch *watch;
    const char *door;   /* what to tell a user whose credential was missing or refused; or NULL */
    bool is_locked_out; /* and nothing worth fuzzing can be reached without it */
    Explorer *explorer;
} Reach;

/* Fails if the server cannot be reached; `reach` is filled even so. An interrupt, the end of the
 * budget or a refused credential only cuts it short. */
bool reach_run(Setups *setups, const Catalog *catalog, const ReachOptions *options, Reach *reach,
               Error *error);

/* For a disposable server, once all else is done: sends what is likely to end the run. */
void reach_run_last(Reach *reach);

/* Why the operation is not sent, by the spec or by what the search has seen; or NULL. */
const char *reach_skip_reason(const Reach *reach, const Operation *operation);

/* False if the search ended before its turn came. */
static inline bool reach_was_tried(const Reach *reach, const Operation *operation) {
    const Discovery *discovery = &reach->discoveries[operation->index];
    return discovery->call || discovery->answer.excerpt || discovery->skipped;
}

#endif
