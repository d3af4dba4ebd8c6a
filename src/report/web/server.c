#include "report/web/server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wire/client.h"

#define CONNECTION_LIMIT 64U
#define IDLE_SECONDS 60U
#define PROBE_TIMEOUT (5 * SECOND)

static bool is_own_host(Arena *arena, const WebOptions *options, String host) {
    size_t colon = string_find_last_byte(host, ':');
    uint64_t port;
    if (colon != NOT_FOUND && string_to_uint64(string_slice(host, colon + 1, NOT_FOUND), &port))
        host = string_slice(host, 0, colon);
    bool bracketed = string_starts_with(host, STRING("[")) && string_ends_with(host, STRING("]"));
    const char *name =
        string_to_text(arena, bracketed ? string_slice(host, 1, host.length - 1) : host);
    struct in6_addr address;
    return inet_pton(bracketed ? AF_INET6 : AF_INET, name, &address) == 1 ||
           string_is_fold(host, "localhost") || string_is_fold(host, options->host);
}

static struct MHD_Response *response_of(const SiteAnswer *answer) {
    struct stat status = {0};
    if (answer->descriptor < 0)
        return MHD_create_response_from_buffer(answer->text.length, (void *)answer->text.bytes,
                                               MHD_RESPMEM_MUST_COPY);
    fstat(answer->descriptor, &status);
    return MHD_create_response_from_fd64((uint64_t)status.st_size, answer->descriptor);
}

static enum MHD_Result send_answer(Arena *arena, struct MHD_Connection *connection,
                                   const SiteAnswer *answer) {
    struct MHD_Response *response = response_of(answer);
    if (!response)
        out_of_memory();
    MHD_add_response_header(response, "Content-Type", answer->content_type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "X-Frame-Options", "DENY");
    if (answer->status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", "GET, HEAD");
    if (answer->download_name)
        MHD_add_response_header(
            response, "Content-Disposition",
            text_format(arena, "attachment; filename=\"%s\"", answer->download_name));
    enum MHD_Result queued = MHD_queue_response(connection, answer->status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result on_request(void *state, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, void **context) {
    (void)version, (void)body, (void)body_size, (void)context;
    const WebOptions *options = state;
    Arena *arena = arena_create();
    String host = string_of(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"));
    SiteAnswer answer;
    if (!is_own_host(arena, options, host))
        answer = site_refusal(arena, MHD_HTTP_FORBIDDEN,
                              "this server answers only to its address or to localhost");
    else if (!text_equal(method, "GET") && !text_equal(method, "HEAD"))
        answer = site_refusal(arena, MHD_HTTP_METHOD_NOT_ALLOWED, "the archives are read-only");
    else
        answer = site_answer(arena, &options->site, string_of(path));
    if (options->logs)
        fprintf(stderr, "%s %s %u\n", text_printable(arena, method), text_printable(arena, path),
                answer.status);
    enum MHD_Result queued = send_answer(arena, connection, &answer);
    arena_destroy(arena);
    return queued;
}

/* The site decodes a path itself, after it has split it. */
static size_t leave_encoded(void *state, struct MHD_Connection *connection, char *text) {
    (void)state, (void)connection;
    return strlen(text);
}

static void stop(void *daemon) {
    MHD_stop_daemon(daemon);
}

bool web_server_start(Arena *arena, const WebOptions *options, int socket, Error *error) {
    /* clang-format off */
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, on_request, (void *)options,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_LIMIT, CONNECTION_LIMIT,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    if (!daemon)
        return error_fail(error, "cannot start the web server");
    arena_defer(arena, stop, daemon);
    return true;
}

bool web_server_answers(Arena *arena, const WebSite *site, const char *address) {
    Request request = {.method = "GET",
                       .base_url = string_format(arena, "http://%s", address),
                       .target = STRING("/health")};
    Client *client = client_create(&(ClientSettings){.timeout = PROBE_TIMEOUT});
    Exchange exchange = client_send(arena, client, &request, &(SendOptions){.purpose = SEND_CASE});
    client_destroy(client);
    return exchange.response &&
           string_equal(exchange.response->body, site_answer(arena, site, request.target).text);
}
