#include "http.h"

#include <microhttpd.h>

#include "base/encoding.h"

/* Room for the request line and headers. Past it libmicrohttpd answers by itself, in HTML, so it
 * is well above the longest value that a fuzzer puts in a URL. */
#define HEADER_ROOM ((size_t)160 * 1024)

struct HttpServer {
    struct MHD_Daemon *daemon;
    Shop *shop;
    Service service;
};

/* One request, from its headers to its reply. It lives in its connection's arena. */
typedef struct {
    Arena *arena;
    Buffer body;
    Value *query;
} Exchange;

static void on_connection(void *unused, struct MHD_Connection *connection, void **arena,
                          enum MHD_ConnectionNotificationCode event) {
    (void)unused;
    (void)connection;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *arena = arena_create();
    else
        arena_destroy(*arena);
}

/* Decoding the path before it is split would turn %2F into a separator and cut it at %00. */
static size_t keep_escapes(void *unused, struct MHD_Connection *connection, char *text) {
    (void)unused;
    (void)connection;
    return strlen(text);
}

static enum MHD_Result add_parameter(void *state, enum MHD_ValueKind kind, const char *name,
                                     const char *value) {
    (void)kind;
    Exchange *exchange = state;
    Arena *arena = exchange->arena;
    value_add_member(arena, exchange->query, percent_decode(arena, string_of(name), true),
                     value_string(arena, percent_decode(arena, string_of(value), true)));
    return MHD_YES;
}

static String header(struct MHD_Connection *connection, const char *name) {
    return string_of(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name));
}

static Exchange *begin_exchange(struct MHD_Connection *connection) {
    Arena *arena =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    arena_reset(arena);
    Exchange *exchange = ARENA_NEW(arena, Exchange);
    *exchange = (Exchange){.arena = arena, .body = {.arena = arena}, .query = value_object(arena)};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, exchange);
    return exchange;
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, const ShopReply *reply) {
    /* The arena keeps the body until the connection's next request. */
    struct MHD_Response *response = MHD_create_response_from_buffer(
        reply->body.length, (void *)reply->body.bytes, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    LIST_EACH (const ShopHeader, field, &reply->headers)
        MHD_add_response_header(response, field->name, field->value);
    enum MHD_Result queued = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

/* Called once for the headers, once for each piece of the body, and once more to answer. */
static enum MHD_Result on_request(void *state, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **context) {
    (void)version;
    const HttpServer *server = state;
    Exchange *exchange = *context;
    if (!exchange) {
        *context = begin_exchange(connection);
        return MHD_YES;
    }
    if (*piece_size > 0) {
        /* The rest of an oversized body is read and dropped, so that the client sees the 413. */
        if (exchange->body.length <= SHOP_MAX_BODY)
            buffer_add(&exchange->body, (String){piece, *piece_size});
        *piece_size = 0;
        return MHD_YES;
    }
    ShopReply reply =
        shop_answer(exchange->arena, server->shop,
                    &(ShopRequest){.service = server->service,
                                   .method = method,
                                   .path = string_of(path),
                                   .query = exchange->query,
                                   .authorization = header(connection, "Authorization"),
                                   .api_key = header(connection, "X-API-Key"),
                                   .body = buffer_string(&exchange->body)});
    return send_reply(connection, &reply);
}

HttpServer *http_server_start(Arena *arena, Shop *shop, Service service, int socket) {
    HttpServer *server = ARENA_NEW(arena, HttpServer);
    *server = (HttpServer){.shop = shop, .service = service};
    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_ROOM,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    return server->daemon ? server : NULL;
}

void http_server_stop(HttpServer *server) {
    if (server)
        MHD_stop_daemon(server->daemon);
}
