#include "wire/credentials.h"

#include <pthread.h>

#include "base/map.h"
#include "data/json.h"
#include "wire/auth/login.h"
#include "wire/auth/session.h"

struct Credentials {
    pthread_mutex_t lock; /* held during a login, which is how lanes come to share it */
    Arena *arena;
    CredentialHooks hooks;
    Map sessions;   /* by session_key */
    Arena *scratch; /* for one call, under the lock */
};

Credentials *credentials_create(const CredentialHooks *hooks) {
    Arena *arena = arena_create();
    Credentials *credentials = ARENA_NEW(arena, Credentials);
    *credentials = (Credentials){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .arena = arena,
                                 .hooks = *hooks,
                                 .scratch = arena_create()};
    return credentials;
}

void credentials_destroy(Credentials *credentials) {
    if (!credentials)
        return;
    arena_destroy(credentials->scratch);
    arena_destroy(credentials->arena);
}

static void add_part(Buffer *key, String part) {
    buffer_add(key, part);
    buffer_add_byte(key, '\0');
}

static void add_pairs(Buffer *key, const Headers *pairs) {
    for (size_t i = 0; pairs && i < pairs->count; i++) {
        add_part(key, pairs->items[i].name);
        add_part(key, pairs->items[i].value);
    }
}

/* All that goes into getting the credential. The block's address would not do, since each plan of a
 * batch has a block of its own. */
static String session_key(Arena *arena, const Identity *identity) {
    const Auth *auth = identity->auth;
    Buffer key = {.arena = arena};
    const char *texts[] = {auth->command, auth->token_url, auth->grant_type};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_part(&key, string_of(texts[i]));
    LIST_EACH (const SecretReference, reference, &auth->credentials) {
        add_part(&key, string_of(reference->name));
        add_part(&key, string_of(secret_read(reference, NULL)));
    }
    add_pairs(&key, &auth->extra_params);
    if (auth->login) {
        json_write(&key, auth->login->written, JSON_COMPACT);
        add_part(&key, identity->base_url);
        add_pairs(&key, identity->headers);
    }
    return buffer_string(&key);
}

static UserSession *session_of(Credentials *credentials, const Identity *identity) {
    String key = session_key(credentials->scratch, identity);
    UserSession *session = map_get(&credentials->sessions, key);
    if (!session) {
        session = user_session_create(credentials->arena);
        map_put(credentials->arena, &credentials->sessions, string_copy(credentials->arena, key),
                session);
    }
    return session;
}

/* NULL after an error. */
static const char *read_named(const Auth *auth, const char *name, Error *error) {
    const SecretReference *reference = auth_credential(auth, name);
    if (!reference)
        error_set(error, auth->location, "auth lacks the credential \"%s\"", name);
    return reference ? secret_read(reference, error) : NULL;
}

static bool add_key(Arena *arena, const Auth *auth, const char *name, Credential *credential,
                    Error *error) {
    const char *key = read_named(auth, name, error);
    if (key)
        credential_add_key(arena, credential, auth, string_of(key));
    if (key && auth->cookie_name && strchr(key, ';'))
        return error_set(error, auth->location, "the key holds a ;, which a cookie cannot carry");
    return key != NULL;
}

static bool add_basic(Arena *arena, const Auth *auth, Credential *credential, Error *error) {
    const char *user = read_named(auth, "username", error);
    const char *password = read_named(auth, "password", error);
    if (!user || !password)
        return false;
    if (strchr(user, ':'))
        return error_set(error, auth->location, "a username for basic auth cannot hold a colon");
    headers_set(arena, &credential->headers, STRING("Authorization"),
                basic_authorization(arena, string_of(user), string_of(password)));
    return true;
}

bool credentials_get(Arena *arena, Credentials *credentials, Client *client,
                     const Identity *identity, int tolerated_interrupts, Credential *credential,
                     Error *error) {
    const Auth *auth = identity->auth;
    *credential = (Credential){0};
    switch (auth ? auth->type : AUTH_NONE) {
    case AUTH_NONE:
        return true;
    case AUTH_API_KEY:
        return add_key(arena, auth, "key", credential, error);
    case AUTH_BEARER:
        return add_key(arena, auth, "token", credential, error);
    case AUTH_BASIC:
        return add_basic(arena, auth, credential, error);
    case AUTH_OAUTH2:
    case AUTH_LOGIN:
    case AUTH_COMMAND:
        break;
    }
    pthread_mutex_lock(&credentials->lock);
    GrantCall call = {.arena = credentials->scratch,
                      .client = client,
                      .identity = identity,
                      .hooks = &credentials->hooks,
                      .tolerated_interrupts = tolerated_interrupts,
                      .error = error};
    bool ready = user_session_get(arena, session_of(credentials, identity), &call, credential);
    arena_reset(credentials->scratch);
    pthread_mutex_unlock(&credentials->lock);
    return ready;
}

bool credentials_note_answer(Credentials *credentials, const Auth *auth,
                             const Credential *credential, const CredentialAnswer *answer) {
    if (!credential->session)
        return false;
    pthread_mutex_lock(&credentials->lock);
    bool send_again =
        user_session_note(credentials->scratch, &credentials->hooks, auth, credential, answer);
    arena_reset(credentials->scratch);
    pthread_mutex_unlock(&credentials->lock);
    return send_again;
}
