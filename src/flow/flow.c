#include "flow/flow.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/interrupt.h"
#include "operation/from_template.h"

/* A plan uses few of a project's nodes, and a spec's run has a plan for every few. So their states
 * are made on demand, in a table that is read without the lock. */
#define NODE_BUCKETS 16

typedef struct NodeState {
    size_t index;           /* of the node */
    struct NodeState *next; /* in its bucket */
    const Route *_Atomic route;
    const Operation *_Atomic operation;
    atomic_size_t cleanups;
} NodeState;

struct FlowShared {
    NodeState *_Atomic nodes[NODE_BUCKETS];
    atomic_bool seed_used, server_away;
    _Atomic Duration cleanup_deadline;

    pthread_mutex_t lock; /* guards the rest */
    Arena *arena;
    const Route *common_route;
};

Connection connection_of(Arena *arena, const Environment *environment, Credentials *credentials,
                         Duration timeout) {
    const Settings *settings = &environment->settings;
    return (Connection){
        .credentials = credentials,
        .client = {.timeout = timeout > 0 ? timeout : settings->request_timeout,
                   .max_response_bytes = (size_t)settings->max_response_bytes,
                   .tls = environment->tls,
                   .grpc_tls = environment->grpc_tls,
                   .pacer = pacer_create(arena, settings->min_request_interval)},
        .oas_mode = settings->oas_validation,
    };
}

static void release_shared(void *resource) {
    FlowShared *shared = resource;
    pthread_mutex_destroy(&shared->lock);
    arena_destroy(shared->arena);
}

Flow *flow_create(Arena *arena, const PlanInstance *instance, const Connection *connection,
                  Ledger *ledger, uint64_t seed, const Reporter *reporter) {
    FlowShared *shared = ARENA_NEW(arena, FlowShared);
    shared->arena = arena_create();
    pthread_mutex_init(&shared->lock, NULL);
    arena_defer(arena, release_shared, shared);
    Flow *flow = ARENA_NEW(arena, Flow);
    *flow = (Flow){.instance = instance,
                   .connection = connection,
                   .ledger = ledger,
                   .seed = seed,
                   .reporter = reporter,
                   .shared = shared,
                   .secret_outputs = plan_secret_outputs(arena, instance)};
    return flow;
}

static NodeState *find_state(NodeState *state, const Node *node) {
    while (state && state->index != node->index)
        state = state->next;
    return state;
}

static NodeState *state_of(FlowShared *shared, const Node *node) {
    NodeState *_Atomic *bucket = &shared->nodes[node->index % NODE_BUCKETS];
    NodeState *state = find_state(*bucket, node);
    if (state)
        return state;
    pthread_mutex_lock(&shared->lock);
    if (!(state = find_state(*bucket, node))) {
        state = ARENA_NEW(shared->arena, NodeState);
        state->index = node->index;
        state->next = *bucket;
        *bucket = state;
    }
    pthread_mutex_unlock(&shared->lock);
    return state;
}

const Route *flow_route(const Flow *flow, const Node *node) {
    FlowShared *shared = flow->shared;
    NodeState *state = state_of(shared, node);
    const Route *route = atomic_load(&state->route);
    if (route)
        return route;
    const Plan *plan = flow->instance->plan;
    pthread_mutex_lock(&shared->lock);
    const Environment *environment = flow->instance->project->environment;
    bool is_common = route_is_common(environment, node->name);
    route = is_common ? shared->common_route : NULL;
    if (!route) {
        Headers headers = plan_headers(shared->arena, plan);
        route = route_resolve(shared->arena, environment, node->name, plan->auth, &headers);
    }
    if (is_common)
        shared->common_route = route;
    pthread_mutex_unlock(&shared->lock);
    atomic_store(&state->route, route);
    return route;
}

const Operation *flow_operation(const Flow *flow, const Node *node) {
    FlowShared *shared = flow->shared;
    if (node->operation)
        return node->operation;
    NodeState *state = state_of(shared, node);
    const Operation *operation = atomic_load(&state->operation);
    if (operation)
        return operation;
    pthread_mutex_lock(&shared->lock);
    operation = atomic_load(&state->operation);
    if (!operation)
        operation = operation_from_template(shared->arena, node->name, node->template);
    atomic_store(&state->operation, operation);
    pthread_mutex_unlock(&shared->lock);
    return operation;
}

static bool check_routes(const Flow *flow, const Steps *steps, Error *error) {
    LIST_EACH (const Step, step, steps) {
        const Node *node = step->node;
        if (node->template &&
            !route_check(flow_route(flow, node), node->name, node->template->protocol, error))
            return false;
    }
    return true;
}

bool connection_log_in(Arena *arena, const Connection *connection, Client *client,
                       Identity identity, Request *request, Error *error) {
    Credential credential;
    if (!credentials_get(arena, connection->credentials, client, &identity, 0, &credential, error))
        return false;
    if (request)
        credential_apply(arena, &credential, request);
    return true;
}

static bool authenticate(const Flow *flow, Client *client, const Steps *steps, Error *error) {
    LIST_EACH (const Step, step, steps)
        if (!connection_log_in(error->arena, flow->connection, client,
                               route_identity(flow_route(flow, step->node)), NULL, error))
            return false;
    return true;
}

bool flow_authenticate_other(const Flow *flow, Client *client, Error *error) {
    size_t first = error->problems.count;
    Identity other = environment_other_user(flow->instance->project->environment);
    return connection_log_in(error->arena, flow->connection, client, other, NULL, error) ||
           error_wrap(error, first, NO_LOCATION, "otherAuth");
}

bool flow_prepare(const Flow *flow, Client *client, Error *error) {
    const PlanInstance *instance = flow->instance;
    return secrets_are_set(&instance->plan->secret_headers, error) &&
           check_routes(flow, &instance->steps, error) &&
           check_routes(flow, &instance->verification, error) &&
           authenticate(flow, client, &instance->steps, error) &&
           authenticate(flow, client, &instance->verification, error);
}

void flow_note_seed_used(const Flow *flow) {
    atomic_store(&flow->shared->seed_used, true);
}

bool flow_seed_was_used(const Flow *flow) {
    return atomic_load(&flow->shared->seed_used);
}

const char *flow_next_cleanup_id(Arena *arena, const Flow *flow, const Node *node) {
    for (;;) {
        size_t number = atomic_fetch_add(&state_of(flow->shared, node)->cleanups, 1) + 1;
        const char *id = number > 1 ? text_format(arena, "%s_%zu", node->name, number) : node->name;
        const Step *namesake = instance_step(flow->instance, id);
        if (!namesake)
            return id;
    }
}

Duration flow_cleanup_deadline(const Flow *flow) {
    Duration unset = 0;
    if (interrupt_count() > 0)
        atomic_compare_exchange_strong(&flow->shared->cleanup_deadline, &unset,
                                       clock_monotonic() + CLEANUP_TIME_AFTER_INTERRUPT);
    return atomic_load(&flow->shared->cleanup_deadline);
}

void flow_note_server_away(const Flow *flow, bool away) {
    atomic_store(&flow->shared->server_away, away);
}

bool flow_server_is_away(const Flow *flow) {
    return atomic_load(&flow->shared->server_away);
}
