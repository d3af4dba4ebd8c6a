/* HTTP on top of a channel: redirects. */
#include "names/credential_names.h"
#include "wire/protocols.h"

static const char *const body_headers[] = {
    "Content-Type", "Content-Length", "Content-Encoding", "Content-Language", "Transfer-Encoding",
};

static bool fits_request_line(char c) {
    return c > ' ' && c < 0x7f;
}

/* A template may spell a space or an accent in its path as it is, which a request line cannot.
 * `url` ends in a NUL. The host is left for libcurl, which knows international names. */
static const char *sendable_url(Arena *arena, String url) {
    const char *authority = strstr(url.bytes, "//") + 2;
    size_t clean = (size_t)(authority - url.bytes) + strcspn(authority, "/?#");
    while (clean < url.length && fits_request_line(url.bytes[clean]))
        clean++;
    if (clean == url.length)
        return url.bytes;
    Buffer out = {.arena = arena};
    buffer_add(&out, string_slice(url, 0, clean));
    for (size_t i = clean; i < url.length; i++) {
        if (fits_request_line(url.bytes[i]))
            buffer_add_byte(&out, url.bytes[i]);
        else
            buffer_format(&out, "%%%02X", (unsigned char)url.bytes[i]);
    }
    return buffer_text(&out);
}

static void add_default(Arena *arena, Headers *headers, String name, String value) {
    if (!headers_find(headers, name))
        LIST_PUSH(arena, headers, (Header){name, value});
}

static void remove_all(Headers *headers, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        headers_remove(headers, string_of(names[i]));
}

/* Where the response sends the client, or NULL if it is the answer. */
static const char *redirect_url(Arena *arena, const WireCall *call, int status) {
    bool redirects = (status >= 301 && status <= 303) || status == 307 || status == 308;
    if (!redirects || (call->options->final_redirects & REDIRECT_BIT(status)))
        return NULL;
    return text_copy(arena, channel_redirect_url(call->channel));
}

/* RFC 9110, 15.4: a 303 is fetched, and after a 301 or 302 only a POST may become a GET. */
static bool becomes_fetch(const char *method, int status) {
    return status == 303 || (status < 303 && text_equal(method, "POST"));
}

/* Many servers answer a finished `DELETE /books/7` with a 302 to `/books`, meaning a 303. To repeat
 * the write there would change what no one has vetted. A final slash makes no other place. */
static bool would_write_elsewhere(const Transfer *transfer, int status, const char *url) {
    const char *method = transfer->method;
    return status < 303 && !becomes_fetch(method, status) && !text_equal(method, "GET") &&
           !text_equal(method, "HEAD") &&
           !string_equal(url_bare_path(transfer->url), url_bare_path(url));
}

/* Turns `transfer` into the request that follows a redirect. */
static void follow(Arena *arena, const WireCall *call, Transfer *transfer, Headers *headers,
                   int status, const char *url, const Address *address) {
    if (becomes_fetch(transfer->method, status)) {
        transfer->method = text_equal(transfer->method, "HEAD") ? "HEAD" : "GET";
        transfer->body = (String){0};
        remove_all(headers, body_headers, COUNT_OF(body_headers));
    }
    if (!address_equal(address, &transfer->address)) {
        const NameList *named = &call->options->credential_headers;
        for (size_t i = headers->count; i-- > 0;)
            if (i < headers->count && header_name_is_credential(headers->items[i].name))
                headers_remove(headers, headers->items[i].name);
        remove_all(headers, named->items, named->count);
        headers_remove(headers, STRING("Host"));
        transfer->tls_name = NULL;
    }
    transfer->url = sendable_url(arena, string_of(url));
    transfer->address = *address;
}

/* The first request did arrive, whatever became of a later one. */
static Exchange failed_after_redirect(Arena *arena, Exchange exchange) {
    if (wire_failure_was_sent(exchange.failure))
        return exchange;
    return exchange_failure(arena, WIRE_DROPPED, exchange.category, "after a redirect: %s",
                            exchange.reason);
}

static Exchange refuse_redirect(Arena *arena, const Transfer *transfer, const char *url,
                                bool usable) {
    const char *host = address_name(arena, &transfer->address);
    if (usable)
        return exchange_failure(arena, WIRE_REDIRECTS, CATEGORY_NETWORK,
                                "stopped after %d redirects; %s sent another", REDIRECT_LIMIT,
                                host);
    return exchange_failure(arena, WIRE_REDIRECTS, CATEGORY_NETWORK,
                            "%s redirects to %s, which is not an HTTP URL", host,
                            text_quote(arena, url));
}

static Exchange send_and_follow(Arena *arena, const WireCall *call, Transfer *transfer,
                                Headers *headers) {
    for (int redirects = 0;; redirects++) {
        if (!call_wait_turn(call, &transfer->bounds))
            return exchange_interrupted(arena);
        Exchange exchange = channel_transfer(arena, call->channel, transfer);
        if (!exchange.response)
            return redirects > 0 ? failed_after_redirect(arena, exchange) : exchange;
        int status = exchange.response->status;
        if (redirects > 0)
            exchange.response->moved_to = string_of(transfer->url);
        const char *url = redirect_url(arena, call, status);
        if (!url)
            return exchange;

        Address next;
        bool usable = address_parse(string_of(url), &next, NO_LOCATION, NULL) &&
                      next.protocol == PROTOCOL_HTTP;
        bool may_follow = usable && redirects < REDIRECT_LIMIT;
        if ((call->options->purpose == SEND_CASE || call->settings->stays_in_origin) &&
            !(may_follow && address_equal(&next, &transfer->address) &&
              !would_write_elsewhere(transfer, status, url)))
            return exchange;
        if (!may_follow)
            return refuse_redirect(arena, transfer, url, usable);
        follow(arena, call, transfer, headers, status, url, &next);
    }
}

Exchange http_send(Arena *arena, const WireCall *call) {
    const Request *request = call->request;
    if (!http_is_token(string_of(request->method)))
        return exchange_failure(arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "invalid method %s",
                                text_quote(arena, request->method));
    Headers headers = headers_copy(arena, &request->headers);
    Transfer transfer = {.method = request->method,
                         .url = sendable_url(arena, request_url(arena, request)),
                         .address = call->address,
                         .tls_name = call->address.tls ? call->settings->tls.server_name : NULL,
                         .headers = &headers,
                         .body = request->body,
                         .bounds = call->bounds};
    if (transfer.tls_name)
        add_default(arena, &headers, STRING("Host"),
                    call->address.port == 443 ? call->address.host
                                              : string_of(address_name(arena, &call->address)));
    return send_and_follow(arena, call, &transfer, &headers);
}
