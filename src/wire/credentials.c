#include "wire/credentials.h"

#include <pthread.h>

#include "base/map.h"
#include "wire/token_request.h"

/* A token this close to its end might expire on its way to the server. */
#define RENEWAL_MARGIN (30 * SECOND)

typedef struct {
    Buffer header;     /* the Authorization value; empty while there is no token */
    Duration renew_at; /* by the monotonic clock */
    bool has_worked;
    Buffer last_worked; /* an earlier header that worked, which a slow lane may still have sent */
} Token;

struct Credentials {
    pthread_mutex_t lock; /* held during a token request, which is how lanes come to share it */
    Arena *arena;
    CredentialHooks hooks;
    Map tokens;     /* by token URL and form */
    Arena *scratch; /* for one call, under the lock */
};

Credentials *credentials_create(const CredentialHooks *hooks) {
    Arena *arena = arena_create();
    Credentials *credentials = ARENA_NEW(arena, Credentials);
    *credentials = (Credentials){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .arena = arena,
                                 .hooks = hooks ? *hooks : (CredentialHooks){0},
                                 .scratch = arena_create()};
    return credentials;
}

void credentials_destroy(Credentials *credentials) {
    if (!credentials)
        return;
    arena_destroy(credentials->scratch);
    arena_destroy(credentials->arena);
}

static Token *token_for(Credentials *credentials, const TokenRequest *request) {
    Arena *arena = credentials->arena;
    Buffer key = {.arena = credentials->scratch};
    buffer_add_text(&key, request->auth->token_url);
    buffer_add_byte(&key, '\n');
    buffer_add(&key, request->form);
    Token *token = map_get(&credentials->tokens, buffer_string(&key));
    if (!token) {
        token = ARENA_NEW(arena, Token);
        token->header.arena = token->last_worked.arena = arena;
        map_put(arena, &credentials->tokens, string_copy(arena, buffer_string(&key)), token);
    }
    return token;
}

static void discard(Token *token) {
    if (token->has_worked) {
        Buffer spare = token->last_worked;
        token->last_worked = token->header;
        token->header = spare;
    }
    token->header.length = 0;
    token->has_worked = false;
}

static bool renew(Credentials *credentials, Client *client, const TokenRequest *request,
                  int tolerated_interrupts, Token *token, Error *error) {
    discard(token);
    const CredentialHooks *hooks = &credentials->hooks;
    Duration asked_at = clock_monotonic();
    Grant grant;
    if (!token_request_send(credentials->scratch, client, request, tolerated_interrupts, hooks,
                            &grant, error))
        return false;
    if (hooks->on_token)
        hooks->on_token(hooks->state, grant.access_token);
    buffer_add(&token->header, STRING("Bearer "));
    buffer_add(&token->header, grant.access_token);
    token->renew_at = grant.lifetime ? asked_at + grant.lifetime - RENEWAL_MARGIN : INT64_MAX;
    return true;
}

static bool oauth2_value(Arena *arena, Credentials *credentials, Client *client, const Auth *auth,
                         int tolerated_interrupts, String *value, Error *error) {
    pthread_mutex_lock(&credentials->lock);
    TokenRequest request;
    bool ready = token_request_build(credentials->scratch, auth, &request, error);
    if (ready) {
        Token *token = token_for(credentials, &request);
        if (token->header.length == 0 || clock_monotonic() >= token->renew_at)
            ready = renew(credentials, client, &request, tolerated_interrupts, token, error);
        *value = string_copy(arena, buffer_string(&token->header));
    }
    arena_reset(credentials->scratch);
    pthread_mutex_unlock(&credentials->lock);
    return ready;
}

static bool static_value(Arena *arena, const Auth *auth, const char *prefix, const char *name,
                         String *value, Error *error) {
    const SecretReference *reference = auth_credential(auth, name);
    if (!reference)
        return error_set(error, auth->location, "auth lacks the credential \"%s\"", name);
    const char *secret = secret_read(reference, error);
    if (!secret)
        return false;
    *value = string_concat(arena, string_of(prefix), string_of(secret));
    return true;
}

bool credentials_header(Arena *arena, Credentials *credentials, Client *client, const Auth *auth,
                        int tolerated_interrupts, Header *header, Error *error) {
    *header = (Header){.name = string_of(auth_header_name(auth))};
    switch (auth ? auth->type : AUTH_NONE) {
    case AUTH_NONE:
        break;
    case AUTH_API_KEY:
        return static_value(arena, auth, auth->value_prefix, "key", &header->value, error);
    case AUTH_BEARER:
        return static_value(arena, auth, "Bearer ", "token", &header->value, error);
    case AUTH_OAUTH2:
        return oauth2_value(arena, credentials, client, auth, tolerated_interrupts, &header->value,
                            error);
    }
    return true;
}

static bool note_status(Token *token, String sent, int status) {
    bool is_current = string_equal(sent, buffer_string(&token->header));
    if (status != 401) {
        token->has_worked |= is_current;
        return false;
    }
    if (!is_current)
        return string_equal(sent, buffer_string(&token->last_worked));
    if (!token->has_worked)
        return false;
    discard(token);
    return true;
}

bool credentials_note_status(Credentials *credentials, const Auth *auth, Header header,
                             int status) {
    if (!auth || auth->type != AUTH_OAUTH2 || header.value.length == 0)
        return false;
    pthread_mutex_lock(&credentials->lock);
    TokenRequest request;
    bool send_again = token_request_build(credentials->scratch, auth, &request, NULL) &&
                      note_status(token_for(credentials, &request), header.value, status);
    arena_reset(credentials->scratch);
    pthread_mutex_unlock(&credentials->lock);
    return send_again;
}
