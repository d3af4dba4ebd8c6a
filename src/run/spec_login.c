#include "run/spec_login.h"

#include <stdlib.h>

#include "infer/login.h"
#include "run/spec_session.h"
#include "wire/auth/login.h"

#define OWN_BLOCK_HINT "if that is not the way in, write it as `auth` in " FUZZ_CONFIG_NAME

enum { ANSWER_SHOWN = 200, PAGE_EXPIRED = 419 };

static bool check_password(const char *user, const char *flag, const char *variable, Error *error) {
    return !user || getenv(variable) ||
           error_fail(error, "%s needs the password in the variable %s", flag, variable);
}

bool spec_login_check(const Access *access, Error *error) {
    return check_password(access->user, "--user", PASSWORD_VARIABLE, error) &&
           check_password(access->other_user, "--other-user", OTHER_PASSWORD_VARIABLE, error);
}

static void use_way(Arena *arena, const LoginWay *way, Access *access) {
    if (access->user)
        access->auth = login_block(arena, way, access->user, PASSWORD_VARIABLE);
    if (access->other_user)
        access->other_auth = login_block(arena, way, access->other_user, OTHER_PASSWORD_VARIABLE);
}

/* Few specs say where in the answer the token is, so the login is sent once to see. */
static bool look_at_answer(Session *session, const Access *access, const Catalog *catalog,
                           LoginWay *way, Error *error) {
    Arena *arena = session->arena;
    const Environment *environment = session->project->environment;
    const Auth *auth = access->user ? environment->auth : environment->other_auth;
    Value *inputs = value_object(arena);
    LIST_EACH (const SecretReference, reference, &auth->credentials)
        value_add(arena, inputs, reference->name, value_text(arena, secret_read(reference, NULL)));
    Request *request = template_render(arena, &auth->login->request, inputs,
                                       (OuterHeaders){.weaker = &environment->headers}, error);
    if (!request)
        return false;
    request->base_url = string_of(environment->base_url);
    request->fixed_query = environment->query;
    Client *client = client_create(&session->connection.client);
    Exchange exchange =
        client_send(arena, client, request,
                    &(SendOptions){.final_redirects =
                                       REDIRECT_BIT(301) | REDIRECT_BIT(302) | REDIRECT_BIT(303)});
    client_destroy(client);
    const char *target = string_printable(arena, request->target);
    const Response *response = exchange.response;
    if (!response)
        return error_fail(error, "login failed: POST %s: %s", target, exchange.reason);
    login_learn(arena, catalog, response, way);
    /* The login itself may want the CSRF token that its refusal hands out. */
    bool wants_csrf = (response->status == 403 || response->status == PAGE_EXPIRED) &&
                      value_get(way->block, "csrf");
    if (response->status < 400 || wants_csrf)
        return true;
    String body = redact_string(arena, session->options.output.redactor, response->body);
    error_fail(error, "login failed: POST %s: it was refused (status %d: %s)", target,
               response->status,
               string_printable(arena, string_trim(string_slice(body, 0, ANSWER_SHOWN))));
    return error_hint(error, "check %s and %s; " OWN_BLOCK_HINT,
                      access->user ? "--user" : "--other-user",
                      access->user ? PASSWORD_VARIABLE : OTHER_PASSWORD_VARIABLE);
}

static bool find_way(Session *session, Access *access, const Catalog *catalog, LoginWay *way,
                     Error *error) {
    Arena *arena = session->arena;
    if (!login_find(arena, catalog, access->url, way)) {
        error_fail(error, "%s: the spec has no HTTP Basic, OAuth2 password flow or login operation",
                   access->user ? "--user" : "--other-user");
        return error_hint(error, "give a token with -H or --auth-command, or write the login as "
                                 "`auth` in " FUZZ_CONFIG_NAME);
    }
    use_way(arena, way, access);
    if (way->operation && (!spec_session_connect(session, access, catalog->spec, error) ||
                           !look_at_answer(session, access, catalog, way, error)))
        return false;
    use_way(arena, way, access);
    return true;
}

static const char *describe_way(Arena *arena, const LoginWay *way) {
    const Value *token_url = value_get(way->block, "tokenUrl");
    if (way->operation)
        return text_format(arena, "logging in with POST %s, for a %s",
                           way->operation->declared->path,
                           value_get(way->block, "token")  ? "token"
                           : value_get(way->block, "csrf") ? "cookie and a CSRF token"
                                                           : "cookie");
    return token_url ? text_format(arena, "logging in with OAuth2 at %s",
                                   string_to_text(arena, token_url->text))
                     : "logging in with HTTP Basic";
}

static bool log_all_in(Session *session, const Catalog *catalog, Client *client, Error *error) {
    const Environment *environment = session->project->environment;
    LIST_EACH (const Operation *const, operation, &catalog->operations)
        if (operation_may_be_sent(*operation) &&
            !session_log_in(session, client, (*operation)->name, NULL, error))
            return false;
    size_t first = error->problems.count;
    return !(session->options.fuzz.with & FAMILY_BIT(FAMILY_AUTH)) ||
           connection_log_in(session->arena, &session->connection, client,
                             environment_other_user(environment), NULL, error) ||
           error_wrap(error, first, NO_LOCATION, "the second user");
}

bool spec_login(Session *session, Access *access, const Catalog *catalog, NameList *notes,
                Error *error) {
    LoginWay way = {0};
    if (((access->user || access->other_user) &&
         !find_way(session, access, catalog, &way, error)) ||
        !spec_session_connect(session, access, catalog->spec, error))
        return false;
    if (way.block)
        LIST_PUSH(session->arena, notes, describe_way(session->arena, &way));
    Client *client = client_create(&session->connection.client);
    bool is_in = log_all_in(session, catalog, client, error);
    client_destroy(client);
    if (!is_in && way.foreign_url)
        error_hint(error,
                   "the spec's tokenUrl is %s, but a password goes only to the host of --url; "
                   "write that one as `auth` in " FUZZ_CONFIG_NAME,
                   way.foreign_url);
    else if (!is_in && way.block)
        error_hint(error, "check the name and the password; " OWN_BLOCK_HINT);
    return is_in;
}
