#include "run/clean.h"

#include <stdlib.h>

#include "flow/cleanup.h"
#include "flow/sweep.h"
#include "infer/given/set.h"
#include "infer/login.h"
#include "ledger/resources.h"
#include "names/credential_names.h"
#include "names/words.h"
#include "run/spec_session.h"

static const Value *hidden(Arena *arena, const Session *session, String text) {
    return value_string(arena, secrets_hide_given(arena, session->connection.secrets, text));
}

/* NULL if no override has a base URL. */
static const Value *other_hosts(Arena *arena, const Session *session) {
    Value *hosts = value_object(arena);
    LIST_EACH (const Override, override, &session->project->environment->overrides)
        if (override->base_url)
            value_set(arena, hosts, string_of(override->match),
                      hidden(arena, session, string_of(override->base_url)));
    return hosts->count > 0 ? hosts : NULL;
}

/* `aat clean` may be run from another directory. NULL for an empty list. */
static const Value *lasting_paths(Arena *arena, const NameList *paths) {
    Value *list = value_array(arena);
    LIST_EACH (const char *const, path, paths)
        value_push(arena, list,
                   value_text(arena, text_equal(*path, PROTO_REFLECTION)
                                         ? *path
                                         : path_absolute(arena, *path)));
    return list->count > 0 ? list : NULL;
}

static NameList paths_in(Arena *arena, const Value *list) {
    NameList paths = {0};
    VALUE_EACH_ITEM (path, list)
        LIST_PUSH(arena, &paths, string_to_text(arena, value_as_string(path)));
    return paths;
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
    value_add(arena, heading, "proto", lasting_paths(arena, &session->proto));
    value_add(arena, heading, "protoPaths", lasting_paths(arena, &session->options.proto_paths));
    value_add_string(arena, heading, "queryKey", access->query_key.name);
    value_add(arena, heading, "auth", access->auth);
    value_add_flag(arena, heading, "authCommand", access->flags.auth_command != NULL);
    if (access->config) {
        value_add_text(arena, heading, "config", path_absolute(arena, access->config->path));
        value_add_text(arena, heading, "environment", access->config->name);
        value_add_flag(arena, heading, "urlIsConfigured", access_url_is_configured(access));
        value_add(arena, heading, "overrides", other_hosts(arena, session));
    }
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

/* The value of a header or a key of the query that the run sent; empty after an error. One that is
 * missing could turn "not yours" into "not there". */
static String given_again(const SetReader *reader, const CleanFlags *flags, bool is_header,
                          String name) {
    Arena *arena = reader->arena;
    const char *variable = credential_variable(arena, is_header ? "AAT_" : "AAT_QUERY_", name);
    String value = string_of(getenv(variable));
    LIST_EACH (const char *const, flag, &flags->settings) {
        String set = set_read_key(reader, *flag, name);
        value = set.length > 0 ? set : value;
    }
    secrets_add_credential(reader->secrets, SECRET_GIVEN, value);
    if (value.length == 0) {
        error_fail(reader->error, "the run sent the %s %s, whose value was not kept",
                   is_header ? "header" : "key", string_quote(arena, name));
        error_hint(reader->error, "give it again with %s, or in the variable %s",
                   is_header ? "-H" : "--set", variable);
    }
    return value;
}

static bool load_config(Session *session, const CleanFlags *flags, const Value *heading,
                        Access *access, Error *error) {
    Arena *arena = session->arena;
    EnvironmentFlags chosen = session->options.environment;
    const Value *path = value_get(heading, "config"), *name = value_get(heading, "environment");
    if (!path)
        return true;
    if (!chosen.name && name)
        chosen.name = string_to_text(arena, value_as_string(name));
    access->config = fuzz_config_load(
        arena, flags->config ? flags->config : string_to_text(arena, value_as_string(path)),
        &chosen, NULL, error);
    return access->config != NULL;
}

/* A run may come from anywhere, so it can ask only for the variables that --user reads. */
static bool reads_own_variables(const Value *auth) {
    VALUE_EACH_MEMBER (credential, value_get(auth, "credentials")) {
        const Value *variable = value_get(credential->value, "var");
        if (variable && !word_is_one_of(value_as_string(variable),
                                        PASSWORD_VARIABLE " AAT_CLIENT_ID AAT_CLIENT_SECRET"))
            return false;
    }
    return true;
}

static bool complete_access(Session *session, const CleanFlags *flags, const Value *heading,
                            Access *access, Error *error) {
    Arena *arena = session->arena;
    String url = value_as_string(value_get(heading, "url"));
    if (!load_config(session, flags, heading, access, error))
        return false;
    if (!access->url && access->config && value_is_true(value_get(heading, "urlIsConfigured")))
        access->url = access->config->environment->base_url;
    if (!access->url && value_is_true(value_get(heading, "urlIsRedacted"))) {
        error_fail(error, "the run's URL held a secret, which was not kept: %s",
                   string_printable(arena, url));
        return error_hint(error, "give it again with --url");
    }
    access->url = access->url ? access->url : string_to_text(arena, url);
    const SetReader reader = {
        .arena = arena, .secrets = session_secrets(session), .access = access, .error = error};
    VALUE_EACH_ITEM (item, value_get(heading, "headers"))
        if (!headers_find(&access->headers, value_as_string(item)))
            headers_set(arena, &access->headers, value_as_string(item),
                        given_again(&reader, flags, true, value_as_string(item)));
    String key = value_as_string(value_get(heading, "queryKey"));
    if (key.length > 0)
        access->query_key = (Header){.name = key, .value = given_again(&reader, flags, false, key)};
    if (value_get(heading, "auth") && reads_own_variables(value_get(heading, "auth"))) {
        access->auth = value_get(heading, "auth");
        access->user = "";
    }
    if (value_is_true(value_get(heading, "authCommand")) && !access->flags.auth_command)
        error_fail(error, "the run was given --auth-command, which is never kept: give it again");
    return !error_failed(error);
}

/* The config file may have been pointed elsewhere since. */
static bool check_hosts(Session *session, const Access *access, const Value *heading,
                        Error *error) {
    Arena *arena = session->arena;
    const Value *url = hidden(arena, session, string_of(access->url));
    if ((!access_url_is_configured(access) || value_equal(url, value_get(heading, "url"))) &&
        value_equal(other_hosts(arena, session), value_get(heading, "overrides")))
        return true;
    error_fail(error, "the config file no longer sends requests where the run's went, to %s",
               string_printable(arena, value_as_string(value_get(heading, "url"))));
    return error_hint(error, "give the run's own --config, --env and --var");
}

static bool clean_spec_run(Session *session, const CleanFlags *flags, const Value *heading,
                           Ledger *ledger, CleanResult *result, Error *error) {
    Access access = flags->access;
    if (!complete_access(session, flags, heading, &access, error))
        return false;
    access_add_secrets(&access, "", session_secrets(session));
    if (!spec_session_connect(session, &access, NULL, error) ||
        !check_hosts(session, &access, heading, error))
        return false;
    session->proto = paths_in(session->arena, value_get(heading, "proto"));
    session->options.proto_paths = paths_in(session->arena, value_get(heading, "protoPaths"));
    Caller caller = spec_session_caller(session, ledger);
    bool is_in = session_log_in(session, caller.client, "", NULL, error);
    if (is_in)
        result->removed = sweep(&caller, &(SweepOptions){.is_late = true}).removed;
    client_destroy(caller.client);
    return is_in;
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

bool run_clean(Session *session, const CleanFlags *flags, const char *directory,
               CleanResult *result, Error *error) {
    Arena *arena = session->arena;
    *result = (CleanResult){0};
    if (!path_exists(path_join(arena, directory, LEDGER_FILE)))
        return true;
    const Value *heading = NULL;
    Ledger *ledger = ledger_resume(arena, directory, &heading, error);
    bool has_run =
        ledger && (!heading || (value_get(heading, "url")
                                    ? clean_spec_run(session, flags, heading, ledger, result, error)
                                    : clean_plan_run(session, heading, ledger, result, error)));
    session_redact_error(session, error);
    if (has_run)
        result->leftovers = ledger_leftovers(arena, ledger);
    LIST_EACH (const char *, line, &result->leftovers)
        *line = redact_text(arena, session->options.output.redactor, *line);
    return has_run;
}
