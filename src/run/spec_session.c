#include "run/spec_session.h"

#include "openapi/remote.h"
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
    if (is_own)
        request.headers = access->headers;
    Duration timeout = session->options.timeout, budget = session->options.fuzz.time;
    Client *client = client_create(&(ClientSettings){
        .timeout = budget > 0 && budget < (timeout > 0 ? timeout : DEFAULT_REQUEST_TIMEOUT)
                       ? budget
                       : timeout,
        .max_response_bytes = OPENAPI_SIZE_LIMIT,
        .stays_in_origin = is_own});
    Exchange exchange = client_send(arena, client, &request, &(SendOptions){0});
    /* A spec is mostly public, so a wrong credential is better named by the API's operations. */
    if (exchange.response && exchange.response->status == 401 && request.headers.count > 0) {
        request.headers = (Headers){0};
        exchange = client_send(arena, client, &request, &(SendOptions){0});
    }
    client_destroy(client);
    const char *shown = string_printable(arena, url);
    if (!exchange.response)
        return error_fail(error, "cannot fetch %s: %s", shown, exchange.reason);
    if (exchange.response->status != 200)
        return error_fail(error, "cannot fetch %s: status %d", shown, exchange.response->status);
    *text = exchange.response->body;
    return true;
}

const OpenApi *spec_session_load(Session *session, const Access *access, const char *name,
                                 String *text, Error *error) {
    Arena *arena = session->arena;
    Address api, spec;
    if (!address_parse(string_of(access->url), &api, NO_LOCATION, NULL) ||
        api.protocol != PROTOCOL_HTTP) {
        error_fail(error, "--url %s is not an http:// or https:// URL",
                   text_quote(arena, access->url));
        return NULL;
    }
    bool is_url =
        address_parse(string_of(name), &spec, NO_LOCATION, NULL) && spec.protocol == PROTOCOL_HTTP;
    if (is_url
            ? !fetch_spec(session, access, string_of(name), address_equal(&spec, &api), text, error)
            : !file_read(arena, name, OPENAPI_SIZE_LIMIT, text, error))
        return NULL;
    return openapi_parse(arena, name, *text,
                         session->options.allow_remote_refs ? remote_fetcher() : NULL, error);
}

bool spec_session_connect(Session *session, const Access *access, const OpenApi *spec,
                          Error *error) {
    Arena *arena = session->arena;
    Project *project = project_create(
        arena, &(Manifest){.directory = ".", .archives = session->options.paths.archives});
    project->graph = ARENA_NEW(arena, Graph);
    project->environment =
        environment_decode(arena, access_environment(arena, access, spec, NULL), ".", error);
    if (!project->environment || !session_use(session, project, error))
        return false;
    session->connection.client.stays_in_origin = true;
    session->connection.client.sample_streams_for = STREAM_SAMPLE_TIME;
    return true;
}

Caller spec_session_caller(const Session *session, Ledger *ledger) {
    return (Caller){.connection = &session->connection,
                    .environment = session->project->environment,
                    .ledger = ledger,
                    .client = client_create(&session->connection.client)};
}
