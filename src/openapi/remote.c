#include "openapi/remote.h"

#include "wire/client.h"

#define DOCUMENT_LIMIT (128 * MEGABYTE)

static bool fetch(void *state, Arena *arena, const char *url, String *text, Error *error) {
    (void)state;
    String whole = string_of(url);
    size_t scheme_end = string_find(whole, STRING("://"), 0);
    size_t path =
        scheme_end == NOT_FOUND ? NOT_FOUND : string_find_byte(whole, '/', scheme_end + 3);
    Request request = {.method = "GET",
                       .base_url = string_slice(whole, 0, path),
                       .target = string_slice(whole, path, NOT_FOUND)};
    Client *client = client_create(&(ClientSettings){.max_response_bytes = DOCUMENT_LIMIT});
    Exchange exchange = client_send(arena, client, &request, &(SendOptions){0});
    client_destroy(client);
    const char *shown = string_printable(error->arena, whole);
    if (!exchange.response)
        return error_fail(error, "cannot fetch %s: %s", shown, exchange.reason);
    if (exchange.response->status != 200)
        return error_fail(error, "cannot fetch %s: status %d", shown, exchange.response->status);
    *text = exchange.response->body;
    return true;
}

const RemoteFetcher *remote_fetcher(void) {
    static const RemoteFetcher fetcher = {fetch, NULL};
    return &fetcher;
}
