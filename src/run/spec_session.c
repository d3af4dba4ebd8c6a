#include "run/spec_session.h"

#include "data/yaml.h"
#include "infer/given/derive.h"
#include "infer/login.h"
#include "openapi/remote.h"
#include "rpc/grpc.h"
#include "rpc/source.h"
#include "run/spec_rpc.h"
#include "wire/address.h"

/* How long an answer that may never end is read. */
#define STREAM_SAMPLE_TIME (500 * MILLISECOND)

/* The headers go along only if the spec is on the API's own server. */
static bool fetch_spec(Session *session, const Access *access, String url, bool is_own,
                       String *text, Error *error) {
    Arena *arena = session->arena;
    size_t path = string_find_byte(url, '/', string_find(url, STRING("://"), 0) + 3);
    Request request = {.method = "GET",
                       .base_url = string_slice(url, 0, path),
                       .target = string_slice(url, path, NOT_FOUND)};
    const Environment *environment = session->project->environment;
    /* Another server is shown no client certificate either. */
    TlsSettings tls = {.ca_file = environment->tls.ca_file,
                       .insecure_skip_verify = environment->tls.insecure_skip_verify};
    if (is_own) {
        request.headers = headers_copy(arena, &environment->headers);
        headers_merge(arena, &request.headers, &access->headers);
        tls = environment->tls;
    }
    Duration timeout = session->connection.client.timeout, budget = session->options.fuzz.time;
    Client *client = client_create(
        &(ClientSettings){.timeout = budget > 0 && budget < timeout ? budget : timeout,
                          .max_response_bytes = OPENAPI_SIZE_LIMIT,
                          .tls = tls,
                          .stays_in_origin = is_own});
    Exchange exchange = client_send(arena, client, &request, &(SendOptions){0});
    bool is_shut = is_own && exchange.response && exchange.response->status / 100 == 4 &&
                   environment->auth && access_credential_source(arena, access);
    /* The spec may itself be behind the login. Without it, --user can mean only Basic. */
    if (is_shut && session_log_in(session, client, "", &request, error))
        exchange = client_send(arena, client, &request, &(SendOptions){0});
    /* A spec is mostly public, so a wrong credential is better named by the API's operations. */
    if (exchange.response && exchange.response->status == 401 && request.headers.count > 0) {
        request.headers = (Headers){0};
        exchange = client_send(arena, client, &request, &(SendOptions){0});
    }
    client_destroy(client);
    const char *shown = string_printable(arena, url);
    if (error_failed(error))
        return false;
    if (!exchange.response)
        return error_fail(error, "cannot fetch %s: %s", shown, exchange.reason);
    if (exchange.response->status != 200)
        return error_fail(error, "cannot fetch %s: status %d", shown, exchange.response->status);
    *text = exchange.response->body;
    return true;
}

static bool connect_without_spec(Session *session, Access access, Error *error) {
    LoginWay basic;
    login_find(session->arena, NULL, access.url, &basic);
    if (access.user)
        access.auth = login_block(session->arena, &basic, access.user, PASSWORD_VARIABLE);
    return spec_session_connect(session, &access, NULL, error);
}

static const OpenApi *parse(Session *session, const char *url, const char *name, String *text,
                            const Recording **source, Error *error) {
    Arena *arena = session->arena;
    size_t first = error->problems.count;
    const OpenApi *spec = source_parse(
        arena, name, text, session->options.allow_remote_refs ? remote_fetcher() : NULL, error);
    if (spec || !(path_has_extension(name, ".har") || recording_is_in(arena, name, *text)))
        return spec;
    error_truncate(error, first);
    *source = recording_parse(arena, name, *text, error);
    const Value *document = *source ? recording_derive_spec(arena, *source, url, error) : NULL;
    if (!document)
        return NULL;
    *text = yaml_encode(arena, document);
    return openapi_parse(arena, name, *text, NULL, error);
}

const OpenApi *spec_session_load(Session *session, const Access *access, const char *name,
                                 String *text, const Recording **source, Error *error) {
    Arena *arena = session->arena;
    Address api, spec;
    bool is_grpc = path_is_protobuf(name) || address_protocol(string_of(name)) == PROTOCOL_GRPC;
    if (!address_parse(string_of(access->url), &api, NO_LOCATION, NULL) ||
        api.protocol != (is_grpc ? PROTOCOL_GRPC : PROTOCOL_HTTP)) {
        error_fail(error, "--url %s is not %s URL", text_quote(arena, access->url),
                   is_grpc ? "a grpc://HOST:PORT or grpcs://" : "an http:// or https://");
        return NULL;
    }
    if (is_grpc)
        return connect_without_spec(session, *access, error)
                   ? spec_load_grpc(session, access->url, name, text, error)
                   : NULL;
    bool is_url =
        address_parse(string_of(name), &spec, NO_LOCATION, NULL) && spec.protocol == PROTOCOL_HTTP;
    if (is_url && !connect_without_spec(session, *access, error))
        return NULL;
    Error problems = {.arena = arena};
    bool has_text = is_url ? fetch_spec(session, access, string_of(name),
                                        address_equal(&spec, &api), text, &problems)
                           : file_read(arena, name, OPENAPI_SIZE_LIMIT, text, &problems);
    const OpenApi *loaded =
        has_text ? parse(session, access->url, name, text, source, &problems) : NULL;
    /* Some APIs serve their OpenAPI document at their base URL, so that is looked for first. */
    if (!loaded && text_equal(name, access->url)) {
        loaded = spec_introspect(session, text, error);
        if (loaded || error_failed(error))
            return loaded;
    }
    error_append(error, &problems);
    return loaded;
}

bool spec_session_connect(Session *session, const Access *access, const OpenApi *spec,
                          Error *error) {
    Arena *arena = session->arena;
    Project *project = project_create(
        arena, &(Manifest){.directory = ".", .archives = session->options.paths.archives});
    project->graph = ARENA_NEW(arena, Graph);
    project->environment = access_environment(arena, access, spec, error);
    if (!project->environment || !session_use(session, project, error))
        return false;
    spec_session_limit_client(session);
    return true;
}

void spec_session_limit_client(Session *session) {
    session->connection.client.stays_in_origin = true;
    session->connection.client.sample_streams_for = STREAM_SAMPLE_TIME;
}

Caller spec_session_caller(const Session *session, Ledger *ledger) {
    return (Caller){.connection = &session->connection,
                    .environment = session->project->environment,
                    .ledger = ledger,
                    .proto = session->proto.count > 0
                                 ? proto_types_create(session->arena, &session->proto,
                                                      &session->options.proto_paths, NO_LOCATION)
                                 : NULL,
                    .client = client_create(&session->connection.client)};
}
