/* environment.h: where requests go and with what credentials. route.h applies it to one node. */
#ifndef AAT_PROJECT_ENVIRONMENT_H
#define AAT_PROJECT_ENVIRONMENT_H

#include "base/map.h"
#include "model/secrets.h"
#include "model/status.h"
#include "project/manifest.h"

typedef struct {
    StatusPatterns statuses;
    const char *description;
    Location location;
} ExpectFailure;

typedef struct {
    const char *strip, *prefix; /* either may be NULL */
} PathRewrite;

/* Changes for the nodes that `match` names. Pointers are NULL if unset. */
typedef struct {
    const char *match, *base_url;
    const Auth *auth;
    Headers headers;
    const PathRewrite *path_rewrite;
    const Value *values;
    const ExpectFailure *expect_failure;
    Location location;
} Override;

typedef LIST(Override) Overrides;

typedef struct {
    const char *path;
    const char *environment;
    const Auth *auth;
    Headers headers;
    Overrides overrides;
} Overlay;

typedef enum { OAS_MODE_AUTO, OAS_MODE_STRICT, OAS_MODE_OFF } OasMode;

typedef struct {
    OasMode oas_validation;
    Duration min_request_interval; /* 0 is off */
    Duration request_timeout;      /* 30 s unless set */
    int64_t max_response_bytes;    /* 64 MB unless set */
} Settings;

/* One environment with its parents merged, its variables filled in and its overlays attached. */
typedef struct {
    const char *name;
    const char *base_url;   /* NULL if overrides route everything */
    const Auth *auth;       /* the file's own, or NULL; a run asks environment_run_auth */
    const Auth *other_auth; /* a second user's, or NULL */
    Headers other_values;   /* what that user has in the fields of these names, such as a tenant */
    Headers headers;
    String query; /* as written, and sent with every request to `base_url` */
    Map values;   /* key to `const char *` */
    Overrides overrides;
    Settings settings;
    TlsSettings tls, grpc_tls;
    const SecretReference *llm_key; /* only so that it is redacted */
    SecretReferences secret_vars;   /* the `vars` that were read as secrets; an unset one gave "" */
    const NameList
        *readable_variables; /* those of the process that `{{env.KEY}}` sees; NULL for all */

    LIST(Overlay) overlays;  /* weakest first */
    Overrides url_overrides; /* from --override: only `match` and `base_url` */
} Environment;

/* The flags that choose and adjust an environment. */
typedef struct {
    const char *name;       /* --env, or NULL */
    NameList variables;     /* --var KEY=VALUE */
    NameList url_overrides; /* --override NODE=URL */
    const char *overlay;    /* --overlay, or NULL */
    bool no_auto_overrides;
} EnvironmentFlags;

/* Reads the manifest's environment file and the overlays, and picks the environment. */
Environment *environment_load(Arena *arena, const Manifest *manifest, const EnvironmentFlags *flags,
                              Error *error);

/* From a document in the single form. NULL if it has errors. */
Environment *environment_decode(Arena *arena, const Value *document, const char *directory,
                                Error *error);

/* What `{{env.KEY}}` gives: the process's variable, else `values`. NULL if both are empty. */
const char *environment_value(const Environment *environment, const char *key);

/* The run's auth: the plan's (which may be NULL), else the overlays', else the environment's.
 * NULL if none has any. */
const Auth *environment_run_auth(const Environment *environment, const Auth *plan_auth);

/* The second user, whose `auth` is NULL if there is none. Borrows from `environment`. */
Identity environment_other_user(const Environment *environment);

/* Adds the secrets of every auth block, header and URL that a run could use. */
void secrets_add_environment(const Secrets *secrets, const Environment *environment);

const char *oas_mode_name(OasMode mode);
bool oas_mode_parse(const char *name, OasMode *mode);

/* Blocks that plans share with environments. */
Decode decode_auth;           /* const Auth * */
Decode decode_secret;         /* SecretReference */
Decode decode_expect_failure; /* const ExpectFailure * */

/* A mapping whose values are each text or a secret reference. */
bool decode_texts_or_secrets(Decoder *decoder, const Value *value, Headers *texts,
                             SecretReferences *references);

/* What decode_secret reads. */
Value *secret_encode(Arena *arena, const SecretReference *secret);

/* What decode_auth reads. Literal credentials are written as they are. */
Value *auth_encode(Arena *arena, const Auth *auth);

#endif
