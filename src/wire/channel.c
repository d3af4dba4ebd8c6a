#include "wire/channel.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/map.h"
#include "wire/channel_failure.h"
#include "wire/connection_rules.h"
#include "wire/inflate.h"
#include "wire/roots.h"
#include "wire/transfer_options.h"

/* A server that closes an idle connection just as we write looks like one that drops a request, so
 * we give a connection up before any common server would. libcurl rounds the age down. */
#define HTTP_IDLE_SECONDS 1L
#define CONNECTIONS_KEPT 16L
#define POLL_MILLISECONDS 1000

/* Servers take many resets on one HTTP/2 connection for an attack, and libcurl 7.88 sends one
 * after each early answer. Others end a connection after 1,000 requests, and libcurl stumbles on
 * an answer that comes with that notice. */
#define HTTP2_REQUESTS_A_CONNECTION 90

typedef enum { VERSION_1, VERSION_2, VERSION_COUNT } Version;

/* What a server has shown of itself. */
typedef struct {
    bool lacks_http1;
    bool lost_http2_answer;
} ServerTraits;

struct Channel {
    Arena *arena;
    CURL *easy;
    Map origins; /* of HTTPS, by host and port */

    /* They own the connections. In one pool, a request that may use HTTP/2 would take an HTTP/1.1
     * connection that another has left. */
    CURLM *pools[VERSION_COUNT];
    int http2_requests; /* since that pool was opened */
    LIST(curl_socket_t) sockets;

    /* Of the transfer in progress. */
    Version version;
    size_t gathers; /* the length of a body that is to leave together with its head, or 0 */
    Receiver *receiver;
    Inflater *inflater; /* NULL unless the body is compressed */
    TransferOutcome outcome;
};

static void note_resend(Channel *channel) {
    channel->outcome.reset_on_resend |= outcome_mentions(&channel->outcome, "reset by peer");
}

/* libcurl writes an HTTP/2 request's head and its body apart. A server that refuses it in between
 * resets the stream, and libcurl then loses the answer. So the kernel holds the head back. libcurl
 * does not tell which socket it is about to use, but the others are idle. */
static void hold_writes(Channel *channel, int is_held) {
    LIST_EACH (const curl_socket_t, socket, &channel->sockets)
        setsockopt(*socket, IPPROTO_TCP, TCP_CORK, &is_held, sizeof(is_held));
}

static void release_gathered(Channel *channel, bool is_running) {
    curl_off_t written = 0;
    if (channel->gathers == 0 || channel->outcome.sends == 0)
        return;
    curl_easy_getinfo(channel->easy, CURLINFO_SIZE_UPLOAD_T, &written);
    if (is_running && (size_t)written < channel->gathers)
        return;
    hold_writes(channel, 0);
    channel->gathers = 0;
}

/* When a kept-alive connection closes without a reply, libcurl sends the request again, POST
 * included. That would hide a crash and double a write, so the next two callbacks stop it. */
static int before_send(void *state, char *remote_address, char *local_address, int remote_port,
                       int local_port) {
    (void)remote_address, (void)local_address, (void)remote_port, (void)local_port;
    Channel *channel = state;
    if (channel->outcome.sends++ > 0) {
        note_resend(channel);
        return CURL_PREREQFUNC_ABORT;
    }
    if (channel->gathers > 0)
        hold_writes(channel, 1);
    return CURL_PREREQFUNC_OK;
}

static int before_connect(void *state, curl_socket_t socket, curlsocktype purpose) {
    (void)purpose;
    Channel *channel = state;
    LIST_PUSH(channel->arena, &channel->sockets, socket);
    return channel->outcome.sends > 0 ? CURL_SOCKOPT_ERROR : CURL_SOCKOPT_OK;
}

static int on_close(void *state, curl_socket_t socket) {
    Channel *channel = state;
    note_resend(channel);
    LIST_EACH (curl_socket_t, open, &channel->sockets)
        if (*open == socket)
            *open = channel->sockets.items[--channel->sockets.count];
    return close(socket);
}

static bool take_inflated(void *receiver, String piece) {
    return receiver_take_body((char *)piece.bytes, 1, piece.length, receiver) == piece.length;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *state) {
    Channel *channel = state;
    if (!channel->inflater)
        return receiver_take_body(bytes, size, count, channel->receiver);
    return inflater_write(channel->inflater, (String){bytes, size * count}) ? size * count : 0;
}

static void choose_decoder(Channel *channel) {
    Receiver *receiver = channel->receiver;
    Arena *arena = receiver->body.arena;
    String codings;
    if (headers_joined(arena, &receiver->response.headers, STRING("Content-Encoding"), &codings))
        channel->inflater =
            inflater_create(arena, codings, receiver->body_limit, take_inflated, receiver);
}

static size_t take_line(char *bytes, size_t size, size_t count, void *state) {
    Channel *channel = state;
    bool was_complete = channel->receiver->head_complete;
    size_t taken = receiver_take_line(bytes, size, count, channel->receiver);
    if (!was_complete && channel->receiver->head_complete)
        choose_decoder(channel);
    return taken;
}

static void start_libcurl(void) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        out_of_memory();
}

static void apply_tls(CURL *easy, const TlsSettings *tls) {
    Roots roots = roots_find(tls);
    if (roots.file)
        curl_easy_setopt(easy, CURLOPT_CAINFO, roots.file);
    if (roots.chosen)
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(easy, CURLOPT_SSLCERT, tls->cert_file);
    curl_easy_setopt(easy, CURLOPT_SSLKEY, tls->key_file);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, tls->insecure_skip_verify ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, tls->insecure_skip_verify ? 0L : 2L);
}

static CURLM *pool_in_use(Channel *channel) {
    CURLM **pool = &channel->pools[channel->version];
    if (!*pool) {
        if (!(*pool = curl_multi_init()))
            out_of_memory();
        curl_multi_setopt(*pool, CURLMOPT_MAXCONNECTS, CONNECTIONS_KEPT);
    }
    return *pool;
}

static void close_pool(Channel *channel, Version version) {
    if (channel->pools[version])
        curl_multi_cleanup(channel->pools[version]);
    channel->pools[version] = NULL;
    if (version == VERSION_2)
        channel->http2_requests = 0;
}

Channel *channel_create(const TlsSettings *tls) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libcurl);

    Arena *arena = arena_create();
    Channel *channel = ARENA_NEW(arena, Channel);
    channel->arena = arena;
    if (!(channel->easy = curl_easy_init()))
        out_of_memory();

    CURL *easy = channel->easy;
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, channel->outcome.detail);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, USER_AGENT);
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, ACCEPTED_CODINGS);
    curl_easy_setopt(easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    /* Otherwise a timeout or an interrupt would wait for a stuck name lookup. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_line);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, channel);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, channel);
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
    close_pool(channel, VERSION_1);
    close_pool(channel, VERSION_2);
    arena_destroy(channel->arena);
}

const char *channel_redirect_url(Channel *channel) {
    char *url = NULL;
    curl_easy_getinfo(channel->easy, CURLINFO_REDIRECT_URL, &url);
    return url;
}

/* 0 once the receiver has its sample. */
static int milliseconds_to_poll(const Receiver *receiver) {
    Duration left = receiver_sample_time(receiver) - clock_monotonic();
    if (left <= 0)
        return 0;
    return left < POLL_MILLISECONDS * MILLISECOND ? (int)(left / MILLISECOND) + 1
                                                  : POLL_MILLISECONDS;
}

/* Like curl_easy_perform, but an interrupt ends the wait, and so does a sample, as a timeout.
 * Leaves the handle in the pool. */
static void perform(Channel *channel, const Bounds *bounds) {
    long milliseconds = bounds_milliseconds_left(bounds);
    curl_easy_setopt(channel->easy, CURLOPT_TIMEOUT_MS, milliseconds > 0 ? milliseconds : 1L);
    channel->outcome = (TransferOutcome){.code = CURLE_FAILED_INIT};

    struct curl_waitfd interrupt = {.fd = interrupt_descriptor(bounds->tolerated_interrupts),
                                    .events = CURL_WAIT_POLLIN};
    CURLM *pool = pool_in_use(channel);
    CURLMcode state = curl_multi_add_handle(pool, channel->easy);
    int running = 1;
    while (state == CURLM_OK && !bounds_interrupted(bounds)) {
        state = curl_multi_perform(pool, &running);
        release_gathered(channel, running);
        if (state != CURLM_OK || !running)
            break;
        int wait = milliseconds_to_poll(channel->receiver);
        if (wait == 0) {
            channel->outcome.code = CURLE_OPERATION_TIMEDOUT;
            break;
        }
        state = curl_multi_poll(pool, &interrupt, interrupt.fd >= 0, wait, NULL);
    }
    int queued = 0;
    const CURLMsg *done = curl_multi_info_read(pool, &queued);
    if (done)
        channel->outcome.code = done->data.result;
    curl_easy_getinfo(channel->easy, CURLINFO_OS_ERRNO, &channel->outcome.system_error);
}

/* VERSION_2 is an offer, which a server may answer with HTTP/1.1. */
static void perform_in(Channel *channel, Version version, const Bounds *bounds) {
    channel->version = version;
    curl_easy_setopt(channel->easy, CURLOPT_HTTP_VERSION,
                     (long)(version == VERSION_2 ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1));
    perform(channel, bounds);
    curl_multi_remove_handle(channel->pools[version], channel->easy);
}

static ServerTraits *origin_of(Arena *arena, Channel *channel, const Address *address) {
    return MAP_OBTAIN(channel->arena, &channel->origins, string_of(address_name(arena, address)),
                      ServerTraits);
}

static void perform_https(Arena *arena, Channel *channel, const Transfer *transfer) {
    const TransferOutcome *outcome = &channel->outcome;
    ServerTraits *origin = origin_of(arena, channel, &transfer->address);
    bool prefers_http1 = !transfer_suits_http2(transfer) || origin->lost_http2_answer;
    if (prefers_http1 && !origin->lacks_http1) {
        perform_in(channel, VERSION_1, &transfer->bounds);
        origin->lacks_http1 =
            outcome->sends == 0 && outcome_mentions(outcome, "no application protocol");
        if (!origin->lacks_http1)
            return;
    }
    if (channel->http2_requests >= HTTP2_REQUESTS_A_CONNECTION)
        close_pool(channel, VERSION_2);
    channel->gathers = transfer_suits_http2(transfer) ? transfer->body.length : 0;
    perform_in(channel, VERSION_2, &transfer->bounds);
    long version = 0;
    curl_easy_getinfo(channel->easy, CURLINFO_HTTP_VERSION, &version);
    channel->http2_requests += version == CURL_HTTP_VERSION_2_0;
    /* If that was libcurl's doing, the next request of its kind must not meet the same. */
    origin->lost_http2_answer |= outcome->sends > 0 && outcome->code != CURLE_OK &&
                                 outcome->code != CURLE_OPERATION_TIMEDOUT;
}

/* The request's time may run out before a sample's, and a fast stream may reach the size limit. */
static bool ends_as_sample(const Channel *channel) {
    const Receiver *receiver = channel->receiver;
    return (channel->outcome.code == CURLE_OPERATION_TIMEDOUT &&
            receiver_sample_time(receiver) != INT64_MAX) ||
           (receiver->body_too_large && receiver->events > 0);
}

static Exchange conclude(Arena *arena, Channel *channel, const Transfer *transfer) {
    Receiver *receiver = channel->receiver;
    InflateResult inflated =
        channel->inflater ? inflater_result(channel->inflater, channel->outcome.code == CURLE_OK)
                          : INFLATE_OK;
    if (inflated == INFLATE_BROKEN)
        return exchange_badly_encoded(arena, transfer, &receiver->response);
    receiver->body_too_large |= inflated == INFLATE_TOO_LARGE;
    if (ends_as_sample(channel)) {
        receiver_end_as_sample(receiver);
        return (Exchange){.response = receiver_response(receiver)};
    }
    /* libcurl takes a response that ends inside its headers for a whole one. */
    if (channel->outcome.code != CURLE_OK || !receiver->head_complete)
        return outcome_explain(arena, &channel->outcome, transfer, receiver);
    return (Exchange){.response = receiver_response(receiver)};
}

Exchange channel_transfer(Arena *arena, Channel *channel, const Transfer *transfer) {
    channel->receiver = ARENA_NEW(arena, Receiver);
    *channel->receiver = receiver_create(arena, &transfer->bounds);
    channel->inflater = NULL;
    channel->gathers = 0;

    transfer_set_options(arena, channel->easy, transfer);
    if (transfer->address.tls)
        perform_https(arena, channel, transfer);
    else
        perform_in(channel, VERSION_1, &transfer->bounds);

    Exchange exchange = conclude(arena, channel, transfer);
    if (!exchange.response || exchange.response->is_sample ||
        http_answer_spoils_connection(transfer, exchange.response))
        close_pool(channel, channel->version);
    return exchange;
}

Channel *channel_connect(Arena *arena, const Transfer *transfer, Exchange *failure) {
    const Address *address = &transfer->address;
    Channel *channel = channel_create(&(TlsSettings){0});
    CURL *easy = channel->easy;
    curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
    transfer_set_proxy(arena, easy, address);
    curl_easy_setopt(easy, CURLOPT_URL,
                     text_format(arena, "http://%s:%d", string_to_text(arena, address->host),
                                 address->port ? address->port : 80));
    if (address->socket_path.length > 0)
        curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH,
                         string_to_text(arena, address->socket_path));
    channel->receiver = ARENA_NEW(channel->arena, Receiver);
    perform(channel, &transfer->bounds);
    if (channel->outcome.code == CURLE_OK)
        return channel;
    *failure = outcome_explain(arena, &channel->outcome, transfer, channel->receiver);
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
