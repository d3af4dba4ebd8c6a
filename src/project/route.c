#include "project/route.h"

#include "wire/address.h"

/* The entries that match a node, weakest first: the globs in order, then the exact names. */
typedef LIST(const Override *) Matches;

static void add_matches(Arena *arena, const Overrides *overrides, const char *node, bool globs,
                        Matches *matches) {
    LIST_EACH (const Override, override, overrides) {
        String match = string_of(override->match);
        if (glob_is_pattern(match) ? globs && glob_match(match, string_of(node))
                                   : !globs && string_is(match, node))
            LIST_PUSH(arena, matches, override);
    }
}

static Matches find_matches(Arena *arena, const Environment *environment, const char *node) {
    Matches matches = {0};
    for (int pass = 0; pass < 2; pass++) {
        add_matches(arena, &environment->overrides, node, pass == 0, &matches);
        LIST_EACH (const Overlay, overlay, &environment->overlays)
            add_matches(arena, &overlay->overrides, node, pass == 0, &matches);
    }
    return matches;
}

static const char *flag_url(Arena *arena, const Environment *environment, const char *node) {
    Matches matches = {0};
    add_matches(arena, &environment->url_overrides, node, true, &matches);
    add_matches(arena, &environment->url_overrides, node, false, &matches);
    return matches.count ? matches.items[matches.count - 1]->base_url : NULL;
}

bool route_is_common(const Environment *environment, const char *node) {
    Arena *scratch = arena_create();
    bool is_common = find_matches(scratch, environment, node).count == 0 &&
                     !flag_url(scratch, environment, node);
    arena_destroy(scratch);
    return is_common;
}

/* Takes in the values and expectations of all the matches. Returns the one that routes. */
static const Override *apply_matches(Arena *arena, const Matches *matches, Route *route) {
    const Override *routing = NULL;
    Value *values = value_object(arena);
    LIST_EACH (const Override *const, match, matches) {
        const Override *override = *match;
        if (override->base_url || override->auth || override->headers.count ||
            override->path_rewrite)
            routing = override;
        if (override->expect_failure)
            route->expect_failure = override->expect_failure;
        VALUE_EACH_MEMBER (member, override->values)
            value_set(arena, values, member->key, member->value);
    }
    route->values = values->count ? values : NULL;
    return routing;
}

static void apply_routing(Arena *arena, const Override *routing, Route *route) {
    if (routing->auth) {
        headers_remove(&route->weaker, STRING("Authorization"));
        if (auth_header_name(route->auth))
            headers_remove(&route->weaker, string_of(auth_header_name(route->auth)));
        route->auth = routing->auth;
        route->login_headers = headers_copy(arena, &route->weaker);
        headers_merge(arena, &route->login_headers, &routing->headers);
        if (routing->base_url && address_protocol(string_of(routing->base_url)) == PROTOCOL_HTTP) {
            route->login_url = string_of(routing->base_url);
            route->login_query = STRING("");
        }
    }
    if (routing->base_url)
        route->base_url = string_of(routing->base_url);
    route->path_rewrite = routing->path_rewrite;
    headers_merge(arena, &route->stronger, &routing->headers);
}

static void apply_overlay_headers(Arena *arena, const Environment *environment, Route *route) {
    LIST_EACH (const Overlay, overlay, &environment->overlays) {
        headers_merge(arena, &route->stronger, &overlay->headers);
        headers_merge(arena, &route->login_headers, &overlay->headers);
        const char *credential = auth_header_name(route->auth);
        if (credential && headers_find(&overlay->headers, string_of(credential)))
            route->auth = NULL;
    }
}

const Route *route_resolve(Arena *arena, const Environment *environment, const char *node,
                           const Auth *plan_auth, const Headers *plan_headers) {
    Route *route = ARENA_NEW(arena, Route);
    route->base_url = route->original_base_url = string_of(environment->base_url);
    route->auth = environment_run_auth(environment, plan_auth);
    route->login_url = route->base_url;
    route->login_query = environment->query;
    route->login_headers = headers_copy(arena, &environment->headers);
    headers_merge(arena, &route->weaker, &environment->headers);
    if (plan_headers)
        headers_merge(arena, &route->weaker, plan_headers);

    Matches matches = find_matches(arena, environment, node);
    const Override *routing = apply_matches(arena, &matches, route);
    if (routing)
        apply_routing(arena, routing, route);
    const char *url = flag_url(arena, environment, node);
    if (url)
        route->base_url = string_of(url);
    apply_overlay_headers(arena, environment, route);

    if (!routing || !routing->base_url)
        route->query = environment->query;
    if (route->auth && route->auth->type == AUTH_NONE)
        route->auth = NULL;
    route->protocol = address_protocol(route->base_url);
    if (route->protocol == PROTOCOL_GRPC)
        route->path_rewrite = NULL;
    route->tls = route->protocol == PROTOCOL_GRPC ? &environment->grpc_tls : &environment->tls;
    route->is_default = !routing && !url;
    route->is_rerouted =
        route->path_rewrite || !string_equal(route->base_url, route->original_base_url);
    return route;
}

Identity route_identity(const Route *route) {
    return (Identity){.auth = route->auth,
                      .base_url = route->login_url,
                      .query = route->login_query,
                      .headers = &route->login_headers};
}

String route_rewrite_target(Arena *arena, const Route *route, String target) {
    if (!route->path_rewrite)
        return target;
    String strip = string_of(route->path_rewrite->strip);
    String prefix = string_of(route->path_rewrite->prefix);
    if (string_starts_with(target, strip))
        target = string_slice(target, strip.length, NOT_FOUND);
    if (prefix.length == 0)
        return target;
    while (string_ends_with(prefix, STRING("/")))
        prefix.length--;
    /* Further slashes are the path's own: a case may have emptied its first segment. */
    if (string_starts_with(target, STRING("/")))
        return string_concat(arena, prefix, target);
    return string_concat(arena, string_concat(arena, prefix, STRING("/")), target);
}

bool route_check(const Route *route, const char *node, Protocol protocol, Error *error) {
    if (route->base_url.length && route->protocol == protocol)
        return true;
    const char *name = text_quote(error->arena, node);
    if (route->base_url.length == 0) {
        error_fail(error, "node %s has no base URL", name);
        return error_hint(error, "set apiBaseUrl in the environment, or add an override for it");
    }
    bool is_grpc = protocol == PROTOCOL_GRPC;
    error_fail(error, "node %s speaks %s, but its base URL is %s", name, is_grpc ? "gRPC" : "HTTP",
               string_quote(error->arena, route->base_url));
    return error_hint(error, "route it with an override whose baseUrl starts with %s",
                      is_grpc ? "grpc:// or grpcs://" : "http:// or https://");
}
