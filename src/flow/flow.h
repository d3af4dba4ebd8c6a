/* flow.h: what all the steps of one run share: the plan, its routes, the seed and the reporter.
 * Lanes may use one Flow at the same time, each with a Client of its own.
 *
 * step.h runs one step, cleanup.h undoes what steps made, and plan_run.h runs a whole plan. */
#ifndef AAT_FLOW_FLOW_H
#define AAT_FLOW_FLOW_H

#include "flow/budget.h"
#include "ledger/ledger.h"
#include "model/event.h"
#include "project/plan/secret_uses.h"
#include "wire/credentials.h"

/* What the runs of one command share. */
typedef struct {
    Credentials *credentials;
    ClientSettings client; /* for client_create */
    OasMode oas_mode;
    Budget *budget;         /* or NULL */
    const Secrets *secrets; /* is told of the credentials that steps meet; may be NULL */

    /* Takes each line that a Lua transform prints, from any lane. May be NULL. */
    void (*on_print)(void *state, String line);

    /* Is told each KEY of an `{{env.KEY}}` before it is read, from any lane. May be NULL. */
    void (*on_variable)(void *state, const char *key);
    void *state;
} Connection;

/* The environment's settings, with a pacer that lives in `arena`. A `timeout` of 0 keeps the
 * environment's. */
Connection connection_of(Arena *arena, const Environment *environment, Credentials *credentials,
                         Duration timeout);

/* Logs in unless that has been done, and gives `request` the credential if it is not NULL. */
bool connection_log_in(Arena *arena, const Connection *connection, Client *client,
                       Identity identity, Request *request, Error *error);

typedef struct FlowShared FlowShared;

typedef struct {
    const PlanInstance *instance;
    const Connection *connection;
    Ledger *ledger;
    uint64_t seed;
    const Reporter *reporter; /* or NULL */
    FlowShared *shared;
    SecretOutputs secret_outputs;
} Flow;

/* Borrows its arguments, and lasts as long as `arena`, which it does not use again. */
Flow *flow_create(Arena *arena, const PlanInstance *instance, const Connection *connection,
                  Ledger *ledger, uint64_t seed, const Reporter *reporter);

/* Resolved on first use, for any node of the project. */
const Route *flow_route(const Flow *flow, const Node *node);

/* What the node's request does: the operation that it was inferred from, else its template's. The
 * node must have a template. */
const Operation *flow_operation(const Flow *flow, const Node *node);

/* Checks the routes of the plan's steps, and authenticates on them, before anything is sent. */
bool flow_prepare(const Flow *flow, Client *client, Error *error);

/* The same for the second user, if there is one. For a run that will need it. */
bool flow_authenticate_other(const Flow *flow, Client *client, Error *error);

/* Notes that the seed decided something, so that the run prints it. */
void flow_note_seed_used(const Flow *flow);
bool flow_seed_was_used(const Flow *flow);

/* The node's name, then name_2 and so on, passing over the IDs of the plan's steps. */
const char *flow_next_cleanup_id(Arena *arena, const Flow *flow, const Node *node);

#define CLEANUP_TIME_AFTER_INTERRUPT (30 * SECOND)

/* The reading of clock_monotonic by which cleanup must end: 0 until there has been an interrupt. */
Duration flow_cleanup_deadline(const Flow *flow);

/* Whether the latest cleanup request found no server, or only one that throttles. Retrying each
 * further one would be slow. */
void flow_note_server_away(const Flow *flow, bool away);
bool flow_server_is_away(const Flow *flow);

#endif
