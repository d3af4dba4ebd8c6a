#include "wire/channel.h"

#include <curl/curl.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "wire/receiver.h"

/* A server that closes an idle connection just as we write looks like one that drops a request, so
 * we give a connection up before any common server would. libcurl rounds the age down. */
#define HTTP_IDLE_SECONDS 1L
#define CONNECTIONS_KEPT 16L
#define POLL_MILLISECONDS 1000

struct Channel {
    CURLM *multi;
    CURL *easy;
    const char *http_proxy; /* for plain HTTP, where libcurl would not find it itself */
    char detail[CURL_ERROR_SIZE];

    /* Of the transfer in progress. */
    int sends;
    bool reset_on_resend; /* libcurl's reason for sending again was a reset */
};

static bool detail_has(const Channel *channel, const char *words) {
    return strcasestr(channel->detail, words) != NULL;
}

static void note_resend(Channel *channel) {
    channel->reset_on_resend |= detail_has(channel, "reset by peer");
}

/* When a kept-alive connection closes without a reply, libcurl sends the request again, POST
 * included. That would hide a crash and double a write, so the next two callbacks stop it. */
static int before_send(void *state, char *remote_address, char *local_address, int remote_port,
                       int local_port) {
    (void)remote_address, (void)local_address, (void)remote_port, (void)local_port;
    Channel *channel = state;
    if (channel->sends++ == 0)
        return CURL_PREREQFUNC_OK;
    note_resend(channel);
    return CURL_PREREQFUNC_ABORT;
}

static int before_connect(void *state, curl_socket_t socket, curlsocktype purpose) {
    (void)socket, (void)purpose;
    Channel *channel = state;
    return channel->sends > 0 ? CURL_SOCKOPT_ERROR : CURL_SOCKOPT_OK;
}

static int on_close(void *state, curl_socket_t socket) {
    note_resend(state);
    return close(socket);
}

static void start_libcurl(void) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        out_of_memory();
}

static void apply_tls(CURL *easy, const TlsSettings *tls) {
    const char *roots = tls->ca_file ? tls->ca_file : getenv("SSL_CERT_FILE");
    if (roots && *roots) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, roots);
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    }
    curl_easy_setopt(easy, CURLOPT_SSLCERT, tls->cert_file);
    curl_easy_setopt(easy, CURLOPT_SSLKEY, tls->key_file);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, tls->insecure_skip_verify ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, tls->insecure_skip_verify ? 0L : 2L);
}

/* libcurl ignores HTTP_PROXY in upper case, because under CGI a visitor can set it. */
static const char *upper_case_http_proxy(void) {
    const char *proxy = getenv("HTTP_PROXY");
    return proxy && *proxy && !getenv("http_proxy") && !getenv("REQUEST_METHOD") ? proxy : NULL;
}

/* The multi handle owns the connections. */
static void start_without_connections(Channel *channel) {
    if (channel->multi)
        curl_multi_cleanup(channel->multi);
    channel->multi = curl_multi_init();
    if (!channel->multi)
        out_of_memory();
    curl_multi_setopt(channel->multi, CURLMOPT_MAXCONNECTS, CONNECTIONS_KEPT);
}

Channel *channel_create(const TlsSettings *tls) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libcurl);

    Channel *channel = calloc(1, sizeof(*channel));
    if (!channel || !(channel->easy = curl_easy_init()))
        out_of_memory();
    channel->http_proxy = upper_case_http_proxy();
    start_without_connections(channel);

    CURL *easy = channel->easy;
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, channel->detail);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, USER_AGENT);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    /* Otherwise a timeout or an interrupt would wait for a stuck name lookup. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receiver_take_line);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receiver_take_body);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, before_send);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, channel);
    curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, before_connect);
    curl_easy_setopt(easy, CURLOPT_SOCKOPTDATA, channel);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, on_close);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, channel);
    curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN, HTTP_IDLE_SECONDS);
    apply_tls(easy, tls);
    return channel;
}

void channel_destroy(Channel *channel) {
    if (!channel)
        return;
    curl_easy_cleanup(channel->easy);
    curl_multi_cleanup(channel->multi);
    free(channel);
}

const char *channel_redirect_url(Channel *channel) {
    char *url = NULL;
    curl_easy_getinfo(channel->easy, CURLINFO_REDIRECT_URL, &url);
    return url;
}

static struct curl_slist *prepend(Arena *arena, const char *line, struct curl_slist *rest) {
    struct curl_slist *item = ARENA_NEW(arena, struct curl_slist);
    *item = (struct curl_slist){(char *)line, rest};
    return item;
}

/* To libcurl, `Name:` means "leave this header out" and `Name;` means "send it empty". */
static const char *header_line(Arena *arena, const Header *header) {
    Buffer line = {.arena = arena};
    buffer_reserve(&line, header->name.length + header->value.length + 2);
    buffer_add(&line, header->name);
    if (string_trim(header->value).length == 0) {
        buffer_add_byte(&line, ';');
    } else {
        buffer_add(&line, STRING(": "));
        buffer_add(&line, header->value);
    }
    return buffer_text(&line);
}

static struct curl_slist *header_lines(Arena *arena, const Headers *headers) {
    static const char *const unwanted[] = {"Accept:", "Content-Type:", "Expect:"};
    struct curl_slist *lines = NULL;
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        if (!headers_find(headers, (String){unwanted[i], strlen(unwanted[i]) - 1}))
            lines = prepend(arena, unwanted[i], lines);
    for (size_t i = headers->count; i > 0; i--)
        lines = prepend(arena, header_line(arena, &headers->items[i - 1]), lines);
    return lines;
}

static void set_method_and_body(CURL *easy, const char *method, String body) {
    bool expects_body =
        text_equal(method, "POST") || text_equal(method, "PUT") || text_equal(method, "PATCH");
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    if (text_equal(method, "HEAD")) {
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    } else if (body.length > 0 || expects_body) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.length);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body.length > 0 ? body.bytes : "");
    }
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, method);
}

/* libcurl verifies the name in the URL. To verify another, that name goes into the URL and the
 * connection is steered to the real host. */
static void set_destination(Arena *arena, Channel *channel, const Transfer *transfer) {
    const Address *address = &transfer->address;
    const char *url = transfer->url;
    struct curl_slist *steering = NULL;
    if (address->tls && transfer->tls_name) {
        const char *authority = strstr(url, "//") + 2;
        const char *path = authority + strcspn(authority, "/?#");
        const char *user_end = memrchr(authority, '@', (size_t)(path - authority));
        url = text_format(arena, "https://%.*s%s:%d%s",
                          user_end ? (int)(user_end + 1 - authority) : 0, authority,
                          transfer->tls_name, address->port, path);
        steering = prepend(
            arena,
            text_format(arena, "::%s:%d", string_to_text(arena, address->host), address->port),
            NULL);
    }
    curl_easy_setopt(channel->easy, CURLOPT_URL, url);
    curl_easy_setopt(channel->easy, CURLOPT_CONNECT_TO, steering);
    if (channel->http_proxy)
        curl_easy_setopt(channel->easy, CURLOPT_PROXY, address->tls ? NULL : channel->http_proxy);
}

/* Like curl_easy_perform, but an interrupt ends the wait. Leaves the handle in the multi. */
static CURLcode perform(Channel *channel, const Bounds *bounds) {
    long milliseconds = bounds_milliseconds_left(bounds);
    curl_easy_setopt(channel->easy, CURLOPT_TIMEOUT_MS, milliseconds > 0 ? milliseconds : 1L);
    channel->sends = 0;
    channel->reset_on_resend = false;
    channel->detail[0] = '\0';

    struct curl_waitfd interrupt = {.fd = interrupt_descriptor(bounds->tolerated_interrupts),
                                    .events = CURL_WAIT_POLLIN};
    CURLMcode state = curl_multi_add_handle(channel->multi, channel->easy);
    int running = 1;
    while (state == CURLM_OK && !bounds_interrupted(bounds)) {
        state = curl_multi_perform(channel->multi, &running);
        if (state != CURLM_OK || !running)
            break;
        state =
            curl_multi_poll(channel->multi, &interrupt, interrupt.fd >= 0, POLL_MILLISECONDS, NULL);
    }
    int queued = 0;
    const CURLMsg *done = curl_multi_info_read(channel->multi, &queued);
    return done ? done->data.result : CURLE_FAILED_INIT;
}

/* libcurl's HTTP/2 loses an answer that comes before the request has been read, which would turn a
 * plain refusal into a finding. So it is used only if the handshake shows that nothing else will
 * do. */
static CURLcode perform_http(Channel *channel, const Bounds *bounds) {
    curl_easy_setopt(channel->easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    CURLcode code = perform(channel, bounds);
    curl_multi_remove_handle(channel->multi, channel->easy);
    if (code == CURLE_SSL_CONNECT_ERROR && detail_has(channel, "no application protocol")) {
        curl_easy_setopt(channel->easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_2TLS);
        code = perform(channel, bounds);
        curl_multi_remove_handle(channel->multi, channel->easy);
    }
    return code;
}

static const char *detail_text(Arena *arena, const Channel *channel, CURLcode code) {
    const char *detail = channel->detail[0] ? channel->detail : curl_easy_strerror(code);
    return string_printable(arena, string_trim(string_of(detail)));
}

static bool is_tls_failure(const Channel *channel, CURLcode code) {
    switch (code) {
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CIPHER:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_ISSUER_ERROR:
    case CURLE_SSL_CLIENTCERT:
        return true;
    default:
        /* Under TLS 1.3 a server refuses a client's certificate after the client is done. */
        return detail_has(channel, " alert ") &&
               (detail_has(channel, "certificate") || detail_has(channel, "unknown ca"));
    }
}

static Exchange explain_unsent(Arena *arena, Channel *channel, const Transfer *transfer,
                               CURLcode code) {
    const char *detail = detail_text(arena, channel, code);
    if (code == CURLE_URL_MALFORMAT)
        return exchange_failure(arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "invalid URL for %s: %s",
                                address_name(arena, &transfer->address), detail);
    if (code == CURLE_OPERATION_TIMEDOUT)
        return exchange_connect_timeout(arena, transfer);
    ErrorCategory category = CATEGORY_NETWORK;
    long system_error = 0;
    curl_easy_getinfo(channel->easy, CURLINFO_OS_ERRNO, &system_error);
    if (code == CURLE_COULDNT_RESOLVE_HOST) {
        detail = "no such host";
    } else if (code == CURLE_COULDNT_CONNECT && system_error == ECONNREFUSED) {
        category = CATEGORY_TRANSIENT;
        /* libcurl's text names what it tried to reach, which is not the host if it is a proxy. */
        const char *direct = text_format(arena, " port %d ", transfer->address.port);
        bool proxied = detail_has(channel, " port ") && !detail_has(channel, direct) &&
                       transfer->address.socket_path.length == 0;
        detail = proxied ? "connection refused by the proxy" : "connection refused";
    } else if (code == CURLE_COULDNT_CONNECT && system_error != 0) {
        detail = string_lower(arena, string_of(strerror((int)system_error))).bytes;
    }
    return exchange_cannot_connect(arena, transfer, category, detail);
}

static Exchange explain_sent(Arena *arena, Channel *channel, const Transfer *transfer,
                             const Receiver *receiver, CURLcode code) {
    bool begun = receiver->header_bytes > 0;
    if (code == CURLE_OPERATION_TIMEDOUT)
        return exchange_timeout(arena, transfer, begun);
    if (channel->reset_on_resend || detail_has(channel, "reset by peer") ||
        detail_has(channel, "broken pipe"))
        return exchange_reset(arena, transfer);
    if (code == CURLE_OUT_OF_MEMORY && !begun)
        return exchange_head_too_large(arena, transfer);
    if (code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_WEIRD_SERVER_REPLY)
        return exchange_broken(arena, transfer, "a reply that is not valid HTTP");
    if (code == CURLE_PARTIAL_FILE || code == CURLE_OK ||
        (!begun && code != CURLE_HTTP2 && code != CURLE_HTTP2_STREAM))
        return exchange_closed(arena, transfer, begun);
    return exchange_broken(
        arena, transfer,
        text_format(arena, "a broken response: %s", detail_text(arena, channel, code)));
}

static Exchange explain(Arena *arena, Channel *channel, const Transfer *transfer,
                        const Receiver *receiver, CURLcode code) {
    if (bounds_interrupted(&transfer->bounds))
        return exchange_interrupted(arena);
    if (receiver_is_over_limit(receiver))
        return receiver_limit_failure(arena, receiver, transfer);
    if (is_tls_failure(channel, code))
        return exchange_tls_failed(arena, transfer, detail_text(arena, channel, code));
    return channel->sends == 0 ? explain_unsent(arena, channel, transfer, code)
                               : explain_sent(arena, channel, transfer, receiver, code);
}

Exchange channel_transfer(Arena *arena, Channel *channel, const Transfer *transfer) {
    Receiver *receiver = ARENA_NEW(arena, Receiver);
    *receiver = receiver_create(arena, &transfer->bounds);

    CURL *easy = channel->easy;
    set_destination(arena, channel, transfer);
    set_method_and_body(easy, transfer->method, transfer->body);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, header_lines(arena, transfer->headers));
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, receiver);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, receiver);
    CURLcode code = perform_http(channel, &transfer->bounds);

    /* libcurl takes a response that ends inside its headers for a whole one. */
    if (code != CURLE_OK || !receiver->head_complete)
        return explain(arena, channel, transfer, receiver, code);
    /* Some servers close the connection a moment after an unhandled error, without saying so. The
     * next request would be lost, and taken for one that got no response. */
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    if (status == 500)
        start_without_connections(channel);
    return (Exchange){.response = receiver_response(receiver)};
}

/* As in gRPC's own clients, the proxy for HTTPS serves every target. "" is none. */
static const char *tunnel_proxy(void) {
    const char *proxy = getenv("https_proxy") ? getenv("https_proxy") : getenv("HTTPS_PROXY");
    return proxy ? proxy : "";
}

Channel *channel_connect(Arena *arena, const Transfer *transfer, Exchange *failure) {
    const Address *address = &transfer->address;
    Channel *channel = channel_create(&(TlsSettings){0});
    CURL *easy = channel->easy;
    curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
    curl_easy_setopt(easy, CURLOPT_PROXY, address->socket_path.length > 0 ? "" : tunnel_proxy());
    curl_easy_setopt(easy, CURLOPT_URL,
                     text_format(arena, "http://%s:%d", string_to_text(arena, address->host),
                                 address->port ? address->port : 80));
    if (address->socket_path.length > 0)
        curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH,
                         string_to_text(arena, address->socket_path));
    CURLcode code = perform(channel, &transfer->bounds);
    if (code == CURLE_OK)
        return channel;
    *failure = explain(arena, channel, transfer, &(Receiver){0}, code);
    channel_destroy(channel);
    return NULL;
}

int channel_descriptor(Channel *channel) {
    curl_socket_t descriptor = CURL_SOCKET_BAD;
    curl_easy_getinfo(channel->easy, CURLINFO_ACTIVESOCKET, &descriptor);
    return descriptor;
}

ChannelState channel_read(Channel *channel, char *bytes, size_t capacity, size_t *count) {
    *count = 0;
    CURLcode code = curl_easy_recv(channel->easy, bytes, capacity, count);
    if (code == CURLE_OK)
        return *count > 0 ? CHANNEL_OPEN : CHANNEL_CLOSED;
    return code == CURLE_AGAIN ? CHANNEL_OPEN : CHANNEL_RESET;
}

ChannelState channel_write(Channel *channel, String bytes, size_t *count) {
    *count = 0;
    CURLcode code = curl_easy_send(channel->easy, bytes.bytes, bytes.length, count);
    return code == CURLE_OK || code == CURLE_AGAIN ? CHANNEL_OPEN : CHANNEL_RESET;
}
