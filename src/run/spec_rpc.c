#include "run/spec_rpc.h"

#include "base/excerpt.h"
#include "rpc/graphql/graphql.h"
#include "rpc/source.h"
#include "wire/address.h"

enum { LONGEST_REASON = 200 };

/* Gives the request the address, the headers and the credential that every later one has. */
static bool address_request(Session *session, Client *client, Request *request, Error *error) {
    Arena *arena = session->arena;
    const Route *route = route_resolve(arena, session->project->environment, "", NULL, NULL);
    request->base_url = route->base_url;
    request->fixed_query = route->query;
    headers_merge(arena, &request->headers, &route->weaker);
    headers_merge(arena, &request->headers, &route->stronger);
    return connection_log_in(arena, &session->connection, client, route_identity(route), request,
                             error);
}

const OpenApi *spec_load_grpc(Session *session, const char *url, const char *name, String *text,
                              Error *error) {
    Arena *arena = session->arena;
    if (!strstr(name, "://")) {
        LIST_PUSH(arena, &session->proto, name);
        return source_load_protobuf(arena, name, &session->options.proto_paths, text, error);
    }
    if (!urls_share_address(url, name)) {
        error_fail(error, "a gRPC server is described by its own reflection, or by a local file");
        error_hint(error, "leave out --url, or give a .proto file or a descriptor set");
        return NULL;
    }
    LIST_PUSH(arena, &session->proto, PROTO_REFLECTION);
    Client *client = client_create(&session->connection.client);
    Request request = {.protocol = PROTOCOL_GRPC};
    const OpenApi *spec = address_request(session, client, &request, error)
                              ? source_reflect(arena, client, &request, text, error)
                              : NULL;
    client_destroy(client);
    return spec;
}

const OpenApi *spec_introspect(Session *session, String *text, Error *error) {
    Arena *arena = session->arena;
    Request request = {
        .method = "POST", .target = STRING("."), .body = graphql_introspection_request(arena)};
    headers_set(arena, &request.headers, STRING("Content-Type"), STRING("application/json"));
    headers_set(arena, &request.headers, STRING("Accept"), STRING("application/json"));
    Client *client = client_create(&session->connection.client);
    const Response *response =
        address_request(session, client, &request, error)
            ? client_send(arena, client, &request, &(SendOptions){0}).response
            : NULL;
    client_destroy(client);
    const Value *answer = response ? response_json(arena, response) : NULL;
    if (graphql_schema_in(answer)) {
        *text = response->body;
        return source_parse(arena, "introspection.json", text, NULL, error);
    }
    const Value *reason = value_get(value_at(value_get(answer, "errors"), 0), "message");
    if (reason) {
        error_fail(error, "the GraphQL server does not give its schema: %s",
                   string_quote(arena, excerpt_of(value_as_string(reason), LONGEST_REASON)));
        error_hint(error,
                   "give a credential with -H; or, if introspection is off, an SDL file or a "
                   "saved introspection result in place of the URL");
    }
    return NULL;
}
