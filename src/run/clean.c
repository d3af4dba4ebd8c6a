#include "run/clean.h"

#include <stdlib.h>

#include "flow/cleanup.h"
#include "flow/sweep.h"
#include "ledger/resources.h"
#include "model/credential_names.h"
#include "run/spec_session.h"

static const Value *hidden(Arena *arena, const Session *session, String text) {
    return value_string(arena, secrets_hide_given(arena, session->connection.secrets, text));
}

Value *clean_heading_of_spec(Arena *arena, const Session *session, const Access *access) {
    Value *heading = value_object(arena), *headers = value_array(arena);
    const Value *url = hidden(arena, session, string_of(access->url));
    LIST_EACH (const Header, header, &access->headers)
        if (!header_name_is_plain(header->name))
            value_push(arena, headers, value_string(arena, header->name));
    value_add(arena, heading, "url", url);
    value_add_flag(arena, heading, "urlIsRedacted", !string_is(url->text, access->url));
    value_add(arena, heading, "headers", headers);
    return heading;
}

Value *clean_heading_of_plan(Arena *arena, const Session *session, const PlanJob *job,
                             const Flow *flow) {
    Value *heading = value_object(arena), *routes = value_object(arena);
    LIST_EACH (const Step, step, &flow->instance->steps)
        for (const CleanupPairing *link = step->node->cleanup; link; link = link->node->cleanup)
            value_set(arena, routes, string_of(link->node->name),
                      hidden(arena, session, flow_route(flow, link->node)->base_url));
    value_add_text(arena, heading, "plan",
                   routes->count > 0 ? path_absolute(arena, job->path) : NULL);
    value_add_text(arena, heading, "environment", session->options.environment.name);
    value_add(arena, heading, "routes", routes);
    return heading;
}

/* A header that is missing could turn "not yours" into "not there". */
static bool complete_access(Arena *arena, const Value *heading, Access *access, Error *error) {
    String url = value_as_string(value_get(heading, "url"));
    if (!access->url && value_is_true(value_get(heading, "urlIsRedacted"))) {
        error_fail(error, "the run's URL held a secret, which was not kept: %s",
                   string_printable(arena, url));
        return error_hint(error, "give it again with --url");
    }
    access->url = access->url ? access->url : string_to_text(arena, url);
    VALUE_EACH_ITEM (item, value_get(heading, "headers")) {
        String name = value_as_string(item);
        const char *variable = credential_variable(arena, "AAT_", name), *value = getenv(variable);
        if (headers_find(&access->headers, name))
            continue;
        if (value && *value) {
            headers_set(arena, &access->headers, name, string_of(value));
            continue;
        }
        error_fail(error, "the run sent the header %s, whose value was not kept",
                   string_quote(arena, name));
        error_hint(error, "give it again with -H, or in the variable %s", variable);
    }
    return !error_failed(error);
}

static bool clean_spec_run(Session *session, Access access, const Value *heading, Ledger *ledger,
                           CleanResult *result, Error *error) {
    if (!complete_access(session->arena, heading, &access, error))
        return false;
    access_add_secrets(&access, "", session_secrets(session));
    if (!spec_session_connect(session, &access, NULL, error))
        return false;
    Caller caller = spec_session_caller(session, ledger);
    result->removed = sweep(&caller, &(SweepOptions){.is_late = true}).removed;
    client_destroy(caller.client);
    return true;
}

static bool check_routes(Session *session, const Flow *flow, const Value *heading, Error *error) {
    Arena *arena = session->arena;
    VALUE_EACH_MEMBER (route, value_get(heading, "routes")) {
        const Node *node = graph_node(session->project->graph, string_to_text(arena, route->key));
        if (!node)
            return error_fail(error, "the project has no node %s, which the run cleaned up with",
                              string_quote(arena, route->key));
        const Value *url = hidden(arena, session, flow_route(flow, node)->base_url);
        if (value_equal(url, route->value))
            continue;
        error_fail(error, "the run sent %s to %s, but this environment has %s", node->name,
                   string_quote(arena, value_as_string(route->value)),
                   string_quote(arena, url->text));
        return error_hint(error, "give the run's own --env, --var, --override and --overlay");
    }
    return true;
}

static bool clean_plan_run(Session *session, const Value *heading, Ledger *ledger,
                           CleanResult *result, Error *error) {
    Arena *arena = session->arena;
    String environment = value_as_string(value_get(heading, "environment"));
    if (!session->options.environment.name && environment.length > 0)
        session->options.environment.name = string_to_text(arena, environment);
    PlanJob job = {.path = string_to_text(arena, value_as_string(value_get(heading, "plan")))};
    const PlanInstance *instance =
        session_load(session, error) ? job_instantiate(arena, session, &job, NULL, error) : NULL;
    const Flow *flow =
        instance ? flow_create(arena, instance, &session->connection, ledger, 1, NULL) : NULL;
    if (!flow || !check_routes(session, flow, heading, error))
        return false;
    CleanupStack stack = {.arena = arena};
    Resources resources = ledger_resources(arena, ledger, 0);
    LIST_EACH (const Resource, resource, &resources) {
        Step *step = ARENA_NEW(arena, Step);
        step->node = graph_node(session->project->graph, resource->maker);
        if (resource->removal && step->node && step->node->cleanup)
            LIST_PUSH(arena, &stack.entries,
                      (Cleanup){.step = step,
                                .owner = resource->step_id,
                                .known = value_copy(arena, resource->inputs),
                                .resource = resource->serial});
    }
    size_t owed = stack.entries.count;
    Client *client = client_create(&session->connection.client);
    result->removed = owed - cleanup_run(&stack, flow, client, NULL).failed;
    client_destroy(client);
    return true;
}

bool run_clean(Session *session, const Access *access, const char *directory, CleanResult *result,
               Error *error) {
    Arena *arena = session->arena;
    *result = (CleanResult){0};
    if (!path_exists(path_join(arena, directory, LEDGER_FILE)))
        return true;
    const Value *heading = NULL;
    Ledger *ledger = ledger_resume(arena, directory, &heading, error);
    bool has_run =
        ledger &&
        (!heading || (value_get(heading, "url")
                          ? clean_spec_run(session, *access, heading, ledger, result, error)
                          : clean_plan_run(session, heading, ledger, result, error)));
    session_redact_error(session, error);
    const Value *leftovers = has_run ? ledger_leftovers(arena, ledger) : NULL;
    result->leftovers =
        leftovers ? redact_data(arena, session->options.output.redactor, leftovers) : NULL;
    return has_run;
}
