/* sweep.h: removes what the ledger holds open and knows a request for: what a search made, and what
 * a cleanup pairing missed because it was renamed, or because its create broke or was cut off.
 *
 * A resource whose key is not sure is first found by its mark, in a read or in a listing. What
 * cannot be removed stays open, with the reason. A sweep survives one interrupt, within 30 s. */
#ifndef AAT_FLOW_SWEEP_H
#define AAT_FLOW_SWEEP_H

#include "flow/errand.h"

typedef struct {
    uint64_t only;     /* one resource's serial; or 0 */
    const char *maker; /* only what this operation made; or NULL */
    bool only_unsure;  /* only where the create may not have worked */

    /* The run is long over: a request that was cut off has had its time, and a small ID may have
     * been given to something else. */
    bool is_late;
} SweepOptions;

typedef struct {
    size_t requests, removed, failed;
} SweepTally;

/* Newest first, so children go before their parents. */
SweepTally sweep(const Caller *caller, const SweepOptions *options);

#endif
