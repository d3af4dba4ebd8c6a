/* access.h: turns a config file and the flags that say how to get in into an environment. Pure. */
#ifndef AAT_INFER_ACCESS_H
#define AAT_INFER_ACCESS_H

#include "openapi/openapi.h"
#include "project/access_flags.h"
#include "project/environment_file.h"
#include "project/fuzz_config.h"

#define ACCESS_ENVIRONMENT UNNAMED_ENVIRONMENT

/* What the flags give lies over the config file. */
typedef struct {
    const FuzzConfig *config; /* or NULL */
    const char *url;          /* the config's very pointer, unless a flag gave it */
    Duration interval;        /* between requests; 0 for none */
    AccessFlags flags;

    Headers headers, other_headers;    /* the second user's */
    Header query_key, other_query_key; /* an API key in the query; empty if there is none */
    Headers other_values;

    const char *user, *other_user;  /* who log in by the spec; or NULL */
    const Value *auth, *other_auth; /* the blocks that were found for those */
} Access;

/* The spec's `securitySchemes` or their like, by name. `spec` may be NULL. */
const Value *spec_security_schemes(const OpenApi *spec);

/* Whether the URL is the config file's. */
bool access_url_is_configured(const Access *access);

/* Whether a plan that is given the config file gets in the same way. */
bool access_is_all_configured(const Access *access);

/* Where the user gave a credential other than in a header or the URL, as in "check ..."; or NULL.
 */
const char *access_credential_source(Arena *arena, const Access *access);

/* Whether one was given in any way. */
bool access_has_credential(const Access *access, const OpenApi *spec);

/* Adds the secrets of the config, the flags and `spec`, a path or URL. Call it before anything can
 * fail, since errors quote them. */
void access_add_secrets(const Access *access, const char *spec, const Secrets *secrets);

/* What to call a run of `spec`: its file's name, with no part of a URL that could be secret. */
const char *access_spec_title(Arena *arena, const char *spec);

/* NULL if it has errors. `spec` may be NULL. */
Environment *access_environment(Arena *arena, const Access *access, const OpenApi *spec,
                                Error *error);

/* The same as a document in which each secret is a reference to a variable, whose name is added to
 * `variables`. */
Value *access_saved_environment(Arena *arena, const Access *access, const OpenApi *spec,
                                const Secrets *secrets, NameList *variables);

#endif
