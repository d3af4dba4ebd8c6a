/* errand.h: sends one request that belongs to no plan: a try at an operation, a look at the server,
 * or the removal of something. It goes through step_run, and so through the ledger's gate. */
#ifndef AAT_FLOW_ERRAND_H
#define AAT_FLOW_ERRAND_H

#include "flow/step.h"

/* Where errands go. It belongs to one thread, as its client does. */
typedef struct {
    const Connection *connection;
    const Environment *environment;
    Ledger *ledger;
    Client *client;
    const ProtoTypes *proto; /* for gRPC; else NULL */
} Caller;

typedef struct {
    const char *name;           /* which the environment's overrides may match */
    const Value *request;       /* as in a template */
    const Operation *operation; /* NULL to work it out from `request` */
    const Retry *retry;         /* or NULL */
    StepOptions options;        /* with its `inputs` */
} Errand;

/* The result lives in `arena`. A `request` that does not compile gives one that was not sent. */
const StepResult *errand_send(Arena *arena, const Caller *caller, const Errand *errand);

Caller flow_caller(const Flow *flow, Client *client);

#endif
