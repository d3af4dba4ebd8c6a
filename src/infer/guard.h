/* guard.h: keeps fuzz cases away from data that the run did not make. A write goes out only if each
 * ID in it is the one that its flow supplies, or one that cannot exist. */
#ifndef AAT_INFER_GUARD_H
#define AAT_INFER_GUARD_H

#include "flow/scope.h"
#include "infer/reach/call.h"

/* Start with `Guard guard = {arena};`. Once nothing more is added, threads may share it. */
typedef struct {
    Arena *arena;
    Map calls;    /* by node name */
    Map existing; /* the long texts and numbers that the API or its spec has shown */
} Guard;

void guard_add_call(Guard *guard, const Call *call);

/* However random they look, the IDs in an answer do exist. Borrows `answer`. */
void guard_add_answer(Guard *guard, const Value *answer);

/* For FuzzHost.allow, with the Guard as its state. */
bool guard_allows(void *guard, const Scope *scope, const Step *step, const Request *request);

#endif
