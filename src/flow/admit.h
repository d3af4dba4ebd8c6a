/* admit.h: puts a step's request before the ledger, and tells the ledger what came of it. */
#ifndef AAT_FLOW_ADMIT_H
#define AAT_FLOW_ADMIT_H

#include "flow/context.h"

/* One request on its way through the gate. */
typedef struct {
    const StepContext *context;
    Proposal proposal;
    Admission admission;
} Passage;

/* False, with the attempt marked as vetoed, if its request may not be sent. `passage` must not
 * move until admit_conclude, which is due whenever this returns true. */
bool admit_request(const StepContext *context, const Value *inputs, Attempt *attempt,
                   Passage *passage);

/* Call it once the response, if there is one, has been read. */
void admit_conclude(const Passage *passage, const Attempt *attempt);

#endif
