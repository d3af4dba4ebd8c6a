#include "wire/client.h"

#include "base/map.h"
#include "wire/protocols.h"

struct Client {
    Arena *arena;
    ClientSettings settings;
    Channel *http;
    Map grpc; /* an Http2 for each base URL */
};

Client *client_create(const ClientSettings *settings) {
    Arena *arena = arena_create();
    Client *client = ARENA_NEW(arena, Client);
    *client = (Client){.arena = arena, .settings = *settings};
    if (settings->timeout <= 0)
        client->settings.timeout = DEFAULT_REQUEST_TIMEOUT;
    if (settings->max_response_bytes == 0)
        client->settings.max_response_bytes = DEFAULT_MAX_RESPONSE_BYTES;
    return client;
}

void client_destroy(Client *client) {
    if (!client)
        return;
    channel_destroy(client->http);
    arena_destroy(client->arena);
}

static Channel *http_channel(Client *client) {
    if (!client->http)
        client->http = channel_create(&client->settings.tls);
    return client->http;
}

static Http2 *grpc_connection(Client *client, String base_url) {
    Http2 *connection = map_get(&client->grpc, base_url);
    if (!connection) {
        connection = http2_create(client->arena, &client->settings.grpc_tls);
        map_put(client->arena, &client->grpc, string_copy(client->arena, base_url), connection);
    }
    return connection;
}

/* The next two return what is wrong, or NULL. */

static const char *header_problem(String name, String value) {
    if (!http_is_token(name))
        return "is not a valid header name";
    for (size_t i = 0; i < value.length; i++) {
        unsigned char c = (unsigned char)value.bytes[i];
        if ((c < ' ' && c != '\t') || c == 0x7f)
            return "holds a control character, which a header cannot carry";
    }
    return NULL;
}

static const char *metadata_problem(String key, String value) {
    bool legal = key.length > 0;
    for (size_t i = 0; legal && i < key.length; i++) {
        char c = key.bytes[i];
        legal = ascii_is_word(c, "-_.");
    }
    if (!legal)
        return "is not a valid metadata key";
    if (key.length >= 4 && string_is_fold(string_slice(key, key.length - 4, NOT_FOUND), "-bin"))
        return NULL;
    for (size_t i = 0; i < value.length; i++)
        if (value.bytes[i] < ' ' || value.bytes[i] > '~')
            return "holds more than printable ASCII, which only a -bin key can carry";
    return NULL;
}

static const char *field_problem(Protocol protocol, String name, String value) {
    return protocol == PROTOCOL_GRPC ? metadata_problem(name, value) : header_problem(name, value);
}

bool wire_header_is_valid(Protocol protocol, String name, String value) {
    return !field_problem(protocol, name, value);
}

/* The server would wait for the rest of the body, or take its end for the next request. */
static bool check_length(const Request *request, Error *error) {
    const char *length = text_format(error->arena, "%zu", request->body.length);
    LIST_EACH (const Header, header, &request->headers)
        if (string_is_fold(header->name, "Content-Length") &&
            !string_is(string_trim(header->value), length))
            return error_fail(error,
                              "header Content-Length is %s, but the body has %s byte%s; leave the "
                              "header out, and it is worked out",
                              string_quote(error->arena, header->value), length,
                              text_plural(request->body.length));
    return true;
}

static bool check_request(const Request *request, Address *address, Error *error) {
    bool grpc = request->protocol == PROTOCOL_GRPC;
    if (request->base_url.length == 0)
        return error_fail(error,
                          "no base URL: set apiBaseUrl, or route this node with an override");
    if (!address_parse(request->base_url, address, NO_LOCATION, error))
        return false;
    if (address->protocol != request->protocol)
        return error_fail(error, "%s request cannot go to %s: its route needs a base URL with %s",
                          grpc ? "a gRPC" : "an HTTP",
                          string_quote(error->arena, request->base_url),
                          grpc ? "grpc:// or grpcs://" : "http:// or https://");
    LIST_EACH (const Header, header, &request->headers) {
        const char *problem = field_problem(request->protocol, header->name, header->value);
        if (problem)
            return error_fail(error, "%s %s %s", grpc ? "metadata" : "header",
                              string_quote(error->arena, header->name), problem);
    }
    return grpc || check_length(request, error);
}

bool call_wait_turn(const WireCall *call, Bounds *bounds) {
    Duration before = clock_monotonic();
    if (bounds->started == 0)
        bounds->started = before;
    Pacer *pacer = call->options->unpaced ? NULL : call->settings->pacer;
    if (pacer && pacer_wait(pacer, bounds->tolerated_interrupts))
        bounds->started += clock_monotonic() - before;
    if (call->options->sent)
        atomic_fetch_add(call->options->sent, 1);
    return !bounds_interrupted(bounds);
}

Exchange client_send(Arena *arena, Client *client, const Request *request,
                     const SendOptions *options) {
    const ClientSettings *settings = &client->settings;
    bool shorter = options->timeout > 0 && options->timeout < settings->timeout;
    WireCall call = {.request = request,
                     .options = options,
                     .settings = settings,
                     .bounds = {.timeout = shorter ? options->timeout : settings->timeout,
                                .max_response_bytes = settings->max_response_bytes,
                                .sample_for = settings->sample_streams_for,
                                .may_stream = options->may_stream,
                                .tolerated_interrupts = options->tolerated_interrupts}};
    Error error = {.arena = arena};
    if (!check_request(request, &call.address, &error))
        return exchange_failure(arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "%s",
                                error_message(arena, &error));
    if (request->protocol == PROTOCOL_GRPC) {
        call.connection = grpc_connection(client, request->base_url);
        return grpc_send(arena, &call);
    }
    call.channel = http_channel(client);
    return http_send(arena, &call);
}
