/* route.h: what an environment, its overlays and a plan's own auth and headers mean for one node.
 * Resolve a route once for each node of a run. */
#ifndef AAT_PROJECT_ROUTE_H
#define AAT_PROJECT_ROUTE_H

#include "project/environment.h"

typedef struct {
    String query;      /* the environment's, unless an override has a base URL of its own */
    String base_url;   /* empty if nothing gives the node one */
    Protocol protocol; /* by the scheme of `base_url` */
    const TlsSettings *tls;

    /* A request's headers are `weaker`, the template's, `stronger`, then the credential. */
    Headers weaker, stronger;
    const Auth *auth; /* NULL if there is no credential, or an overlay's header replaces it */

    /* Where its login goes: to the override that has the auth block, else to the environment. */
    String login_url, login_query;
    Headers login_headers;

    const PathRewrite *path_rewrite; /* or NULL; see route_rewrite_target */
    String original_base_url;        /* the environment's own; may be empty */
    bool is_default;                 /* no override or flag routes this node */
    bool is_rerouted;                /* the URL may differ from the environment's own */

    /* For the plan's steps, not for cleanup. Each may be NULL. */
    const Value *values; /* input name to forced value; may name inputs that the node lacks */
    const ExpectFailure *expect_failure;
} Route;

/* `plan_auth` and `plan_headers` may be NULL. The route borrows from all its arguments. */
const Route *route_resolve(Arena *arena, const Environment *environment, const char *node,
                           const Auth *plan_auth, const Headers *plan_headers);

/* Whether no override names the node. All such nodes of a plan have the same route. */
bool route_is_common(const Environment *environment, const char *node);

/* Who the route's requests are from. Borrows from `route`. */
Identity route_identity(const Route *route);

/* Applies the route's `pathRewrite`, if any, to a rendered path and query. */
String route_rewrite_target(Arena *arena, const Route *route, String target);

/* Fails unless the route has a base URL of that protocol. */
bool route_check(const Route *route, const char *node, Protocol protocol, Error *error);

#endif
