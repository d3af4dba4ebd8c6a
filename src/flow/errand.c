#include "flow/errand.h"

#include "project/template_file.h"

const StepResult *errand_send(Arena *arena, const Caller *caller, const Errand *errand) {
    Value *document = value_object(arena);
    value_add_text(arena, document, "adapter", errand->name);
    value_add_text(arena, document, "protocol", value_get(errand->request, "rpc") ? "grpc" : NULL);
    value_add(arena, document, "request", errand->request);
    Map templates = {0};
    Error error = {.arena = arena};
    if (!templates_add(arena, document, NULL, &templates, &error)) {
        StepResult *unsent = ARENA_NEW(arena, StepResult);
        unsent->verdict = VERDICT_ERROR;
        unsent->last = (Attempt){.failure = WIRE_NOT_SENT, .error = error_message(arena, &error)};
        return unsent;
    }
    Node *node = ARENA_NEW(arena, Node);
    *node = (Node){.name = errand->name,
                   .adapter = errand->name,
                   .template = map_get_text(&templates, errand->name),
                   .proto_types = caller->proto,
                   .operation = errand->operation};
    if (errand->operation) {
        node->spec = errand->operation->declared->spec;
        node->spec_entry = errand->operation->declared->entry;
    }
    Project *project = ARENA_NEW(arena, Project);
    project->graph = ARENA_NEW(arena, Graph);
    project->environment = (Environment *)caller->environment;
    LIST_PUSH(arena, &project->graph->nodes, node);
    PlanInstance *instance = ARENA_NEW(arena, PlanInstance);
    *instance = (PlanInstance){.project = project, .plan = ARENA_NEW(arena, Plan)};
    Connection *connection = arena_duplicate(arena, caller->connection, sizeof *connection);
    connection->oas_mode = OAS_MODE_OFF;
    Step *step = ARENA_NEW(arena, Step);
    *step = (Step){.id = errand->name, .node = node, .retry = errand->retry};
    return step_run(arena, flow_create(arena, instance, connection, caller->ledger, 1, NULL),
                    caller->client, NULL, step, &errand->options);
}

Caller flow_caller(const Flow *flow, Client *client) {
    const Project *project = flow->instance->project;
    /* Only an inferred project leaves anything to errands, and its nodes share their types. */
    const Node *first = project->graph->nodes.count > 0 ? project->graph->nodes.items[0] : NULL;
    return (Caller){.connection = flow->connection,
                    .environment = project->environment,
                    .proto = first ? first->proto_types : NULL,
                    .ledger = flow->ledger,
                    .client = client};
}
