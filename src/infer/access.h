/* access.h: turns a base URL and headers into an environment. Pure. */
#ifndef AAT_INFER_ACCESS_H
#define AAT_INFER_ACCESS_H

#include "base/clock.h"
#include "model/secrets.h"
#include "openapi/openapi.h"

#define ACCESS_ENVIRONMENT "test"

typedef struct {
    const char *url;
    Headers headers, other_headers; /* the second user's */
    Duration interval;              /* between requests; 0 for none */
} Access;

/* Whether the header carries a credential, by the spec's schemes or by its name. `spec` may be
 * NULL. */
bool header_is_credential(Arena *arena, const OpenApi *spec, String name);

/* Whether a header or the URL carries one. */
bool access_has_credential(const Access *access, const OpenApi *spec);

/* Adds the secrets of the URL, the headers and `spec`, a path or URL. Call it before anything can
 * fail, since errors quote them. */
void access_add_secrets(const Access *access, const char *spec, const Secrets *secrets);

/* What to call a run of `spec`: its file's name, with no part of a URL that could be secret. */
const char *access_spec_title(Arena *arena, const char *spec);

/* An environment document. With `variables`, each secret in it is a reference to a variable,
 * whose name is added there; else it is written out. */
Value *access_environment(Arena *arena, const Access *access, const OpenApi *spec,
                          NameList *variables);

#endif
