#include "fuzz/servers.h"

#define FAILURE_LIMIT 3

typedef struct {
    size_t failures;  /* cases in a row that could not connect */
    Buffer last_case; /* that it received */
    const char *loss; /* set once it is given up */
} Server;

static String base_url_of(const FuzzedPlan *plan, const Step *step) {
    return flow_route(plan->run->flow, step->node)->base_url;
}

static Server *server_of(const Trial *trial, const Step *step) {
    Results *results = trial->lane->lanes->results;
    String base_url = base_url_of(trial->target->plan, step);
    Server *server = map_get(&results->servers, base_url);
    if (!server) {
        server = ARENA_NEW(results->arena, Server);
        server->last_case.arena = results->arena;
        map_put(results->arena, &results->servers, base_url, server);
    }
    return server;
}

static void note_failure(const Trial *trial, const StepResult *result) {
    Server *server = server_of(trial, result->step);
    if (++server->failures < FAILURE_LIMIT || server->loss)
        return;
    server->loss =
        text_format(trial->lane->lanes->results->arena,
                    "fuzzing stopped after %d cases in a row could not connect (%s); %s%s",
                    FAILURE_LIMIT, result->last.error ? result->last.error : result->message,
                    server->last_case.length > 0 ? "the last case that the server received was "
                                                 : "the server received no case",
                    buffer_text(&server->last_case));
}

void servers_note(const Trial *trial) {
    const Target *target = trial->target;
    if (trial->unreachable) {
        note_failure(trial, trial->unreachable);
        return;
    }
    if (!trial->result || trial->result->requests == 0)
        return;
    LIST_EACH (const ExtraStep, extra, &trial->extras)
        server_of(trial, extra->result->step)->failures = 0;
    Server *server = server_of(trial, target->step);
    server->failures = server->last_case.length = 0;
    buffer_add_printable(&server->last_case, string_of(trial->fuzz_case->id));
    buffer_add_text(&server->last_case, " of ");
    buffer_add_text(&server->last_case, target->step->id);
}

static const char *loss_of(const Results *results, const FuzzedPlan *plan, const Step *step) {
    const Server *server = map_get(&results->servers, base_url_of(plan, step));
    return server ? server->loss : NULL;
}

bool servers_lost(const Results *results, const Target *target) {
    return loss_of(results, target->plan, target->step) != NULL;
}

const char *servers_loss(const Results *results, const FuzzedPlan *plan) {
    const char *loss = NULL;
    for (size_t i = 0; i < plan->topology.count && !loss; i++)
        loss = loss_of(results, plan, plan->topology.vertices[i].step);
    return loss;
}
