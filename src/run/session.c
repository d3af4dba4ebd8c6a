#include "run/session.h"

#include <stdlib.h>

#include "base/random.h"
#include "names/credential_names.h"
#include "openapi/remote.h"

uint64_t seed_from_bits(uint64_t bits) {
    return bits >> 11 ? bits >> 11 : 1;
}

const Secrets *session_secrets(const Session *session) {
    return redactor_secrets(session->options.output.redactor);
}

static void on_variable(void *state, const char *key) {
    const Session *session = state;
    const char *value = environment_value(session->project->environment, key);
    if (name_is_credential(string_of(key)) ||
        (session->options.hides_variables && text_equal(value, getenv(key))))
        secrets_add_credential(session_secrets(session), SECRET_GIVEN, string_of(value));
}

/* Errors of loading quote the flags. */
static void add_secrets_of_flags(const Secrets *secrets, const EnvironmentFlags *flags) {
    String name, value;
    LIST_EACH (const char *const, flag, &flags->variables) {
        if (string_cut(string_of(*flag), '=', &name, &value) && name_is_credential(name))
            secrets_add_credential(secrets, SECRET_GIVEN, value);
        if (string_contains(value, STRING("://")))
            secrets_add_url(secrets, value);
    }
    LIST_EACH (const char *const, flag, &flags->url_overrides)
        if (string_cut(string_of(*flag), '=', &name, &value))
            secrets_add_url(secrets, value);
}

/* Tabs stay, because a transform's print separates its arguments with them. */
static void on_print(void *state, String line) {
    const RunOptions *options = &((const Session *)state)->options;
    if (!options->on_diagnostic)
        return;
    Arena *arena = arena_create();
    Buffer out = {.arena = arena};
    String rest = redact_string(arena, options->output.redactor, line), piece;
    while (string_next_piece(&rest, '\t', &piece)) {
        buffer_add_printable(&out, piece);
        buffer_add_text(&out, rest.bytes ? "\t" : "");
    }
    options->on_diagnostic(buffer_text(&out));
    arena_destroy(arena);
}

static void on_auth_log(void *state, const char *line) {
    on_print(state, string_of(line));
}

Session *session_create(Arena *arena, const RunOptions *options) {
    Session *session = ARENA_NEW(arena, Session);
    *session = (Session){.arena = arena, .options = *options};
    session->options.output.redactor = redactor_create(arena);
    add_secrets_of_flags(session_secrets(session), &options->environment);
    session->options.instance.no_fuzz |= options->fuzz.no_fuzz;
    if (options->output.dump_state_secrets && text_equal(options->output.dump_state, "-"))
        LIST_PUSH(arena, &session->warnings, "the state dump on stdout holds credentials");
    if (options->seed == 0 && options->fuzz.shard.count > 1) {
        /* With seeds of their own, shards would split different sets of cases, and miss some. */
        session->options.seed = 1;
    } else if (options->seed == 0) {
        Random random = random_unseeded();
        session->options.seed = seed_from_bits(random_next(&random));
    }
    return session;
}

bool session_load(Session *session, Error *error) {
    Manifest manifest;
    if (!manifest_find(session->arena, &session->options.paths, &manifest, error))
        return false;
    Project *project =
        project_load(session->arena, &manifest, &session->options.environment, error);
    return project && session_use(session, project, error);
}

static bool link_specs(Session *session, Project *project, Error *error) {
    OasMode mode = session->connection.oas_mode;
    if (mode == OAS_MODE_OFF || !project_has_openapi(project))
        return true;
    Error problems = {.arena = session->arena};
    const RemoteFetcher *remote = session->options.allow_remote_refs ? remote_fetcher() : NULL;
    if (!project_link_openapi(project, remote, &problems) && mode == OAS_MODE_STRICT) {
        error_append(error, &problems);
        return false;
    }
    LIST_EACH (const Problem, problem, &problems.problems) {
        const char *effect =
            problem->severity == SEVERITY_ERROR ? "not checking against OpenAPI: " : "";
        LIST_PUSH(
            session->arena, &session->warnings,
            text_format(session->arena, "%s%s", effect, problem_message(session->arena, problem)));
    }
    return true;
}

static void release_credentials(void *credentials) {
    credentials_destroy(credentials);
}

bool session_use(Session *session, Project *project, Error *error) {
    Arena *arena = session->arena;
    RunOptions *options = &session->options;
    session->project = project;
    options->output.archive_directory = manifest_archive_directory(&project->manifest);
    secrets_add_environment(session_secrets(session), project->environment);
    Environment *environment =
        access_flags_apply(arena, &options->access, project->environment, error);
    if (!environment || !secrets_are_set(&environment->secret_vars, error))
        return false;
    project->environment = environment;

    Credentials *credentials =
        credentials_create(&(CredentialHooks){.secrets = session_secrets(session),
                                              .on_log = options->verbose_auth ? on_auth_log : NULL,
                                              .state = session});
    arena_defer(arena, release_credentials, credentials);
    session->connection = connection_of(arena, project->environment, credentials, options->timeout);
    session->connection.on_print = on_print;
    session->connection.on_variable = on_variable;
    session->connection.secrets = session_secrets(session);
    session->connection.state = session;
    if (options->oas_mode && !oas_mode_parse(options->oas_mode, &session->connection.oas_mode))
        return error_fail(error, "unknown OpenAPI mode %s", text_quote(arena, options->oas_mode));
    return link_specs(session, project, error);
}

bool session_log_in(Session *session, Client *client, const char *name, Request *request,
                    Error *error) {
    Arena *arena = session->arena;
    const Route *route = route_resolve(arena, session->project->environment, name, NULL, NULL);
    return connection_log_in(arena, &session->connection, client, route_identity(route), request,
                             error);
}

void session_emit_warnings(Session *session, const Reporter *reporter) {
    LIST_EACH (const char *const, warning, &session->warnings)
        reporter_warn(reporter, *warning);
    session->warnings.count = 0;
}

void emit_spec_flaws(const Reporter *reporter, const Error *flaws) {
    /* A generated document repeats one slip hundreds of times. */
    enum { SHOWN = 10 };
    size_t count = flaws->problems.count;
    for (size_t i = 0; i < count && i <= SHOWN; i++) {
        const char *text =
            i < SHOWN || count == SHOWN + 1
                ? problem_message(flaws->arena, &flaws->problems.items[i])
                : text_format(flaws->arena, "the spec has %zu more flaws", count - SHOWN);
        reporter_warn(reporter, text);
    }
}

const char *session_redact_error(const Session *session, Error *error) {
    Redactor *redactor = session->options.output.redactor;
    LIST_EACH (Problem, problem, &error->problems) {
        problem->message = redact_text(error->arena, redactor, problem->message);
        problem->hint = redact_text(error->arena, redactor, problem->hint);
    }
    return error_message(error->arena, error);
}
