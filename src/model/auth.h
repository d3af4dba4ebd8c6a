/* auth.h: credentials and TLS settings as a project declares them. `wire` puts them to use. */
#ifndef AAT_MODEL_AUTH_H
#define AAT_MODEL_AUTH_H

#include "model/http.h"

typedef enum {
    AUTH_NONE,
    AUTH_API_KEY,
    AUTH_BEARER,
    AUTH_OAUTH2,
    AUTH_BASIC,
    AUTH_LOGIN,
    AUTH_COMMAND, /* only from --auth-command: no file may run a program */
} AuthType;

/* See wire/auth/login.h. */
typedef struct Login Login;

/* One entry of `credentials`. */
typedef struct {
    const char *name;     /* key, token, clientId, clientSecret, username, password or any other */
    const char *source;   /* "env" or "literal"; anything else fails when it is read */
    const char *variable; /* for env */
    const char *value;    /* for literal */
    Location location;
} SecretReference;

typedef LIST(SecretReference) SecretReferences;

typedef struct {
    AuthType type;
    SecretReferences credentials;

    /* Where an API key or a login's token goes; at most one is set. A token is a bearer by default.
     */
    const char *header_name, *query_name, *cookie_name;
    const char *value_prefix;

    const char *token_url, *grant_type; /* oauth2; a NULL grant type is "password" */
    Headers extra_params;               /* oauth2; these names are case-sensitive */
    const Login *login;                 /* login; else NULL */
    bool is_cookie_session;             /* a login that names no token */
    const char *command;
    Location location;
} Auth;

/* A user of an API. */
typedef struct {
    const Auth *auth; /* NULL for nobody */

    /* Where a login is sent, and what goes with every request to there. `headers` may be NULL. */
    String base_url, query;
    const Headers *headers;
} Identity;

/* NULL if the block has no such entry. */
const SecretReference *auth_credential(const Auth *auth, const char *name);

/* The secret's text, which may be empty. NULL, with the reason in `error` unless that is NULL, if
 * its variable is unset or its source unknown. */
const char *secret_read(const SecretReference *reference, Error *error);

/* Whether each can be read. */
bool secrets_are_set(const SecretReferences *references, Error *error);

/* The value of an Authorization header for HTTP Basic. */
String basic_authorization(Arena *arena, String user, String password);

/* The header that carries the credential; NULL for no auth, or a key in the query. `auth` may be
 * NULL. */
const char *auth_header_name(const Auth *auth);

/* {source: env, var: `variable`} */
Value *secret_variable_encode(Arena *arena, const char *variable);

/* Paths are ready to open. A zeroed one verifies against the system's roots. */
typedef struct {
    const char *ca_file, *cert_file, *key_file, *server_name;
    bool insecure_skip_verify;
} TlsSettings;

#endif
