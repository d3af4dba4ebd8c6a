#include "wire/auth/session.h"

#include "base/map.h"
#include "wire/auth/command.h"
#include "wire/auth/lifetime.h"
#include "wire/auth/login_request.h"
#include "wire/auth/token_request.h"

/* A credential younger than this is not thought to have expired unless it has worked. */
#define YOUTH (2 * SECOND)

#define PAUSE_AFTER_REFUSAL (30 * SECOND)

struct UserSession {
    Arena *home;
    Arena *arena; /* holds the next three, and is replaced when they change */
    Grant grant;
    Cookies vital;       /* the cookies, as the login set them, that may hold the session */
    const char *refusal; /* why there is no grant, or NULL */

    bool is_open, has_worked;
    size_t serial; /* counts the logins */
    Duration asked_at, granted_at;
    size_t client_style; /* see token_request_send */

    /* The operations whose latest answer refused a new credential. Their 401 has another cause, as
     * a login's or an administrator's has, and must not cost a login every time. */
    Map strict_operations;
};

static void release(void *session) {
    arena_destroy(((UserSession *)session)->arena);
}

UserSession *user_session_create(Arena *arena) {
    UserSession *session = ARENA_NEW(arena, UserSession);
    session->home = arena;
    arena_defer(arena, release, session);
    return session;
}

static Headers copy_headers(Arena *arena, const Headers *headers) {
    Headers copies = {0};
    LIST_EACH (const Header, header, headers)
        LIST_PUSH(arena, &copies,
                  (Header){string_copy(arena, header->name), string_copy(arena, header->value)});
    return copies;
}

/* Copies what the session points to into a new arena, so that a server which sets a cookie with
 * every answer does not make it grow. */
static void settle(UserSession *session) {
    Arena *arena = arena_create();
    Grant *grant = &session->grant;
    grant->token = string_copy(arena, grant->token);
    grant->headers = copy_headers(arena, &grant->headers);
    grant->cookies = cookies_copy(arena, &grant->cookies);
    session->vital = cookies_copy(arena, &session->vital);
    session->refusal = text_copy(arena, session->refusal);
    arena_destroy(session->arena);
    session->arena = arena;
}

/* A session's cookie is as a rule HttpOnly, and a short-lived one for a script is not. */
static Cookies find_vital(Arena *arena, const Auth *auth, const Grant *grant) {
    Cookies all = {0}, hidden = {0};
    if (!auth->login || grant->token.length > 0)
        return all;
    LIST_EACH (const Cookie, cookie, &grant->cookies) {
        if (!login_cookie_may_be_session(auth->login, cookie))
            continue;
        LIST_PUSH(arena, &all, *cookie);
        if (cookie->is_http_only)
            LIST_PUSH(arena, &hidden, *cookie);
    }
    return hidden.count > 0 ? hidden : all;
}

static bool ask(UserSession *session, const GrantCall *call, Grant *grant) {
    AuthType type = call->identity->auth->type;
    return type == AUTH_LOGIN     ? login_request_send(call, grant)
           : type == AUTH_COMMAND ? auth_command_run(call, grant)
                                  : token_request_send(call, &session->client_style, grant);
}

static bool renew(UserSession *session, const GrantCall *call) {
    if (session->refusal && clock_monotonic() - session->asked_at < PAUSE_AFTER_REFUSAL)
        return error_fail(call->error, "%s", session->refusal);
    Grant grant = {0};
    session->asked_at = clock_monotonic();
    session->is_open = ask(session, call, &grant);
    session->granted_at = clock_monotonic();
    session->has_worked = false;
    session->serial++;
    session->grant = grant;
    session->vital = find_vital(call->arena, call->identity->auth, &grant);
    session->refusal =
        !session->is_open && grant.was_refused
            ? problem_message(call->arena,
                              &call->error->problems.items[call->error->problems.count - 1])
            : NULL;
    settle(session);
    return session->is_open;
}

static bool is_due(const UserSession *session, Duration now) {
    LIST_EACH (const Cookie, vital, &session->vital) {
        const Cookie *cookie = cookies_find(&session->grant.cookies, vital);
        if (cookie && now >= lifetime_renewal_time(cookie->arrived_at, cookie->lifetime))
            return true;
    }
    return now >= lifetime_renewal_time(session->asked_at, session->grant.lifetime);
}

bool user_session_get(Arena *arena, UserSession *session, const GrantCall *call,
                      Credential *credential) {
    const Auth *auth = call->identity->auth;
    if ((!session->is_open || is_due(session, clock_monotonic())) && !renew(session, call))
        return false;
    Duration now = clock_monotonic();
    const Grant *grant = &session->grant;
    *credential = (Credential){.headers = copy_headers(arena, &grant->headers),
                               .session = session,
                               .serial = session->serial,
                               .age = now - session->granted_at};
    Cookies cookies = cookies_copy(arena, &grant->cookies);
    LIST_EACH (const Cookie, cookie, &cookies)
        if (cookie->lifetime == 0 || now < cookie->arrived_at + cookie->lifetime)
            LIST_PUSH(arena, &credential->cookies, *cookie);
    if (grant->token.length > 0)
        credential_add_key(arena, credential, auth, grant->token);
    if (auth->login)
        login_add_csrf(arena, auth->login, credential);
    return true;
}

static void keep_cookies(Arena *scratch, UserSession *session, const CredentialHooks *hooks,
                         const CredentialAnswer *answer) {
    Cookies *cookies = &session->grant.cookies;
    bool has_changed = false;
    LIST_EACH (const Header, header, &answer->response->headers) {
        Cookie cookie;
        /* A new cookie could hold a fuzz value, which every later request would then carry. */
        if (!grant_read_cookie(scratch, hooks, answer->base_url, answer->response, header,
                               &cookie) ||
            (answer->is_case && !cookies_find(cookies, &cookie)))
            continue;
        cookies_store(scratch, cookies, &cookie);
        has_changed = true;
    }
    if (has_changed)
        settle(session);
}

/* Some servers answer a request without a session with a 403. */
static bool says_session_ended(const UserSession *session, int status) {
    bool lacks_cookie = false;
    LIST_EACH (const Cookie, vital, &session->vital)
        lacks_cookie |= !cookies_find(&session->grant.cookies, vital);
    return status == 401 || (status == 403 && lacks_cookie);
}

static void set_strict(UserSession *session, const char *operation, bool is_strict) {
    MapEntry *entry = map_find(&session->strict_operations, string_of(operation));
    if (entry)
        entry->value = is_strict ? session : NULL;
    else if (is_strict)
        map_put_text(session->home, &session->strict_operations,
                     text_copy(session->home, operation), session);
}

bool user_session_note(Arena *scratch, const CredentialHooks *hooks, const Auth *auth,
                       const Credential *credential, const CredentialAnswer *answer) {
    UserSession *session = credential->session;
    int status = answer->response->status;
    /* Another lane has found out already. */
    if (!session->is_open || credential->serial != session->serial)
        return status == 401 && !answer->is_expected;
    if (auth->login)
        keep_cookies(scratch, session, hooks, answer);
    if (!says_session_ended(session, status)) {
        session->has_worked = true;
        set_strict(session, answer->operation, false);
        return false;
    }
    if (answer->is_expected)
        return false;
    if (credential->age < YOUTH && !session->has_worked)
        set_strict(session, answer->operation, true);
    if (credential->age < YOUTH && map_get_text(&session->strict_operations, answer->operation))
        return false;
    session->is_open = false;
    return true;
}
