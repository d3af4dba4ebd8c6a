#include "wire/http2.h"

#include <nghttp2/nghttp2.h>

#include "wire/connection_rules.h"
#include "wire/link.h"
#include "wire/receiver.h"

#define RECEIVE_WINDOW (16 * 1024 * 1024)

/* The request in progress. */
typedef struct {
    int32_t id;
    String unsent;
    Receiver receiver;
    bool answered; /* the server has ended its side */
    bool closed;
    uint32_t error_code; /* that it was closed with */
} Stream;

struct Http2 {
    const TlsSettings *tls;
    Arena *connection; /* holds the next two, which are NULL while there is none */
    Link *link;
    nghttp2_session *session;
    bool greeted; /* the server's settings have arrived */
    bool garbled; /* it has sent what is not HTTP/2 */
    Stream *stream;
};

static Stream *stream_of(const Http2 *http2, int32_t id) {
    return http2->stream && http2->stream->id == id ? http2->stream : NULL;
}

static int on_field(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                    size_t name_length, const uint8_t *value, size_t value_length, uint8_t flags,
                    void *http2) {
    (void)session, (void)flags;
    Stream *stream = stream_of(http2, frame->hd.stream_id);
    Header field = {{(const char *)name, name_length}, {(const char *)value, value_length}};
    return !stream || receiver_take_field(&stream->receiver, field) ? 0
                                                                    : NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *bytes,
                   size_t length, void *http2) {
    (void)session, (void)flags;
    Stream *stream = stream_of(http2, id);
    return !stream || receiver_take_body((char *)bytes, 1, length, &stream->receiver) == length
               ? 0
               : NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *state) {
    (void)session;
    Http2 *http2 = state;
    uint8_t type = frame->hd.type;
    http2->greeted |= type == NGHTTP2_SETTINGS;
    Stream *stream = stream_of(http2, frame->hd.stream_id);
    if (stream && type == NGHTTP2_HEADERS)
        receiver_end_fields(&stream->receiver);
    if (stream && (type == NGHTTP2_HEADERS || type == NGHTTP2_DATA))
        stream->answered |= (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
    return 0;
}

static int on_stream_close(nghttp2_session *session, int32_t id, uint32_t error_code, void *http2) {
    (void)session;
    Stream *stream = stream_of(http2, id);
    if (stream) {
        stream->closed = true;
        stream->error_code = error_code;
    }
    return 0;
}

static ssize_t give_body(nghttp2_session *session, int32_t id, uint8_t *bytes, size_t capacity,
                         uint32_t *flags, nghttp2_data_source *source, void *http2) {
    (void)session, (void)source;
    Stream *stream = stream_of(http2, id);
    if (!stream)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    String piece = string_slice(stream->unsent, 0, capacity);
    memcpy(bytes, piece.bytes, piece.length);
    stream->unsent = string_slice(stream->unsent, piece.length, NOT_FOUND);
    if (stream->unsent.length == 0)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)piece.length;
}

static void release_session(void *session) {
    nghttp2_session_del(session);
}

static void start_session(Http2 *http2) {
    nghttp2_session_callbacks *callbacks;
    nghttp2_option *options;
    if (nghttp2_session_callbacks_new(&callbacks) != 0 || nghttp2_option_new(&options) != 0)
        out_of_memory();
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_field);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    nghttp2_option_set_max_send_header_block_length(options, SIZE_MAX);
#if NGHTTP2_VERSION_NUM >= 0x013200
    /* gRPC does not escape a space that ends a status message: "unknown cluster: ". */
    nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(options, 1);
#endif
    if (nghttp2_session_client_new2(&http2->session, callbacks, http2, options) != 0)
        out_of_memory();
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    arena_defer(http2->connection, release_session, http2->session);

    nghttp2_settings_entry settings[] = {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
                                         {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, RECEIVE_WINDOW}};
    nghttp2_submit_settings(http2->session, NGHTTP2_FLAG_NONE, settings, COUNT_OF(settings));
    nghttp2_session_set_local_window_size(http2->session, NGHTTP2_FLAG_NONE, 0, RECEIVE_WINDOW);
}

static void disconnect(Http2 *http2) {
    arena_reset(http2->connection);
    *http2 = (Http2){.tls = http2->tls, .connection = http2->connection};
}

static void release_arena(void *arena) {
    arena_destroy(arena);
}

Http2 *http2_create(Arena *arena, const TlsSettings *tls) {
    Http2 *http2 = ARENA_NEW(arena, Http2);
    *http2 = (Http2){.tls = tls, .connection = arena_create()};
    arena_defer(arena, release_arena, http2->connection);
    return http2;
}

/* One round of writing and reading, as by link_move. After a protocol error the state is
 * LINK_CLOSED, and `garbled` is set. */
static LinkState move(Http2 *http2, const Bounds *bounds) {
    const uint8_t *bytes;
    ssize_t length;
    while (!link_is_full(http2->link) &&
           (length = nghttp2_session_mem_send(http2->session, &bytes)) > 0)
        link_queue(http2->link, (String){(const char *)bytes, (size_t)length});
    if (http2->stream && http2->stream->closed)
        return LINK_OPEN;
    if (!nghttp2_session_want_read(http2->session)) {
        http2->garbled = true;
        return LINK_CLOSED;
    }
    String received;
    LinkState state = link_move(http2->link, bounds, &received);
    if (received.length > 0 &&
        nghttp2_session_mem_recv(http2->session, (const uint8_t *)received.bytes, received.length) <
            0) {
        http2->garbled = true;
        return LINK_CLOSED;
    }
    return state;
}

static Exchange explain_ungreeted(Arena *arena, const Http2 *http2, const Transfer *transfer,
                                  LinkState state) {
    if (state == LINK_INTERRUPTED)
        return exchange_interrupted(arena);
    if (state == LINK_TIMED_OUT)
        return exchange_connect_timeout(arena, transfer);
    if (state == LINK_TLS_FAILED)
        return exchange_tls_failed(arena, transfer, link_tls_problem(http2->link));
    if (http2->garbled)
        return exchange_cannot_connect(arena, transfer, CATEGORY_NETWORK,
                                       "it does not speak HTTP/2, which gRPC needs");
    return exchange_cannot_connect(
        arena, transfer, CATEGORY_TRANSIENT,
        transfer->address.tls ? "it closed the connection; does it want a client certificate?"
                              : "it closed the connection; does it want grpcs://?");
}

/* Waits for the server's greeting, so that a failure up to here cannot have had any effect. */
static bool connect_anew(Arena *arena, Http2 *http2, const Transfer *transfer, Exchange *failure) {
    disconnect(http2);
    http2->link = link_open(arena, http2->connection, transfer, http2->tls, failure);
    if (!http2->link)
        return false;
    start_session(http2);
    LinkState state = LINK_OPEN;
    while (state == LINK_OPEN && !http2->greeted)
        state = move(http2, &transfer->bounds);
    if (state == LINK_OPEN)
        return true;
    *failure = explain_ungreeted(arena, http2, transfer, state);
    disconnect(http2);
    return false;
}

/* The first round takes in what came while the connection was idle; the second sees a close that
 * followed it. */
static bool is_usable(Http2 *http2) {
    return http2->link && move(http2, NULL) == LINK_OPEN && move(http2, NULL) == LINK_OPEN &&
           nghttp2_session_check_request_allowed(http2->session);
}

typedef LIST(nghttp2_nv) Fields;

static void add_field(Arena *arena, Fields *fields, String name, String value) {
    LIST_PUSH(arena, fields,
              (nghttp2_nv){(uint8_t *)name.bytes, (uint8_t *)(value.bytes ? value.bytes : ""),
                           name.length, value.length, NGHTTP2_NV_FLAG_NONE});
}

static Fields request_fields(Arena *arena, const Transfer *transfer) {
    const Address *address = &transfer->address;
    String host =
        address->tls && transfer->tls_name ? string_of(transfer->tls_name) : address->host;
    if (address->port != (address->tls ? 443 : 0))
        host = string_concat(arena, host, string_format(arena, ":%d", address->port));
    Fields fields = {0};
    add_field(arena, &fields, STRING(":method"), string_of(transfer->method));
    add_field(arena, &fields, STRING(":scheme"), string_of(address->tls ? "https" : "http"));
    add_field(arena, &fields, STRING(":path"), string_of(transfer->url));
    add_field(arena, &fields, STRING(":authority"), host);
    /* HTTP/2 forbids space around a value, where HTTP/1.1 ignores it. */
    LIST_EACH (const Header, header, transfer->headers)
        add_field(arena, &fields, header->name, string_trim(header->value));
    return fields;
}

static bool was_declined(const Stream *stream) {
    return !stream->answered && stream->error_code == NGHTTP2_REFUSED_STREAM;
}

static Exchange explain(Arena *arena, const Http2 *http2, const Transfer *transfer,
                        LinkState state) {
    const Stream *stream = http2->stream;
    bool begun = stream->receiver.header_bytes > 0;
    if (state == LINK_INTERRUPTED)
        return exchange_interrupted(arena);
    if (receiver_is_over_limit(&stream->receiver))
        return receiver_limit_failure(arena, &stream->receiver, transfer);
    if (was_declined(stream))
        return exchange_cannot_connect(arena, transfer, CATEGORY_TRANSIENT, "it declines calls");
    if (stream->closed)
        return exchange_failure(arena, WIRE_DROPPED, CATEGORY_NETWORK,
                                "the call to %s was cut off with HTTP/2 error %s",
                                address_name(arena, &transfer->address),
                                nghttp2_http2_strerror(stream->error_code));
    if (http2->garbled || state == LINK_TLS_FAILED)
        return exchange_broken(arena, transfer, "a reply that is not valid HTTP/2");
    if (state == LINK_TIMED_OUT)
        return exchange_timeout(arena, transfer, begun);
    return state == LINK_RESET ? exchange_reset(arena, transfer)
                               : exchange_closed(arena, transfer, begun);
}

/* Reads until the stream ends, or has given a sample. */
static LinkState receive(Http2 *http2, const Transfer *transfer, Stream *stream) {
    Bounds bounds = transfer->bounds;
    Duration sample_end = clock_monotonic() + bounds.sample_for - bounds.started;
    bool ends_as_sample = transfer->is_enough && sample_end < bounds.timeout;
    bounds.timeout = ends_as_sample ? sample_end : bounds.timeout;
    LinkState state = LINK_OPEN;
    while (state == LINK_OPEN && !stream->answered && !stream->closed) {
        state = move(http2, &bounds);
        bool has_sample = state == LINK_TIMED_OUT
                              ? ends_as_sample
                              : state == LINK_OPEN && transfer->is_enough && !stream->answered &&
                                    !stream->closed &&
                                    transfer->is_enough(buffer_string(&stream->receiver.body));
        if (has_sample) {
            stream->answered = stream->receiver.response.is_sample = true;
            return LINK_OPEN;
        }
    }
    return state;
}

static Exchange send_once(Arena *arena, Http2 *http2, const Transfer *transfer,
                          const Fields *fields, Stream *stream) {
    *stream =
        (Stream){.unsent = transfer->body, .receiver = receiver_create(arena, &transfer->bounds)};
    Exchange exchange;
    if (!is_usable(http2) && !connect_anew(arena, http2, transfer, &exchange))
        return exchange;
    stream->id = nghttp2_submit_request(http2->session, NULL, fields->items, fields->count,
                                        &(nghttp2_data_provider){.read_callback = give_body}, NULL);
    if (stream->id < 0)
        out_of_memory();
    http2->stream = stream;
    LinkState state = receive(http2, transfer, stream);
    exchange = stream->answered ? (Exchange){.response = receiver_response(&stream->receiver)}
                                : explain(arena, http2, transfer, state);
    http2->stream = NULL;
    if (state != LINK_OPEN || !stream->answered || grpc_call_spoils_connection(transfer)) {
        disconnect(http2);
    } else if (!stream->closed) {
        /* At once, or the server would go on sending until the next call. */
        nghttp2_submit_rst_stream(http2->session, NGHTTP2_FLAG_NONE, stream->id, NGHTTP2_CANCEL);
        if (move(http2, NULL) != LINK_OPEN)
            disconnect(http2);
    }
    return exchange;
}

Exchange http2_transfer(Arena *arena, Http2 *http2, const Transfer *transfer, int64_t *reset) {
    *reset = HTTP2_NOT_RESET;
    Fields fields = request_fields(arena, transfer);
    size_t head_bytes = 0;
    LIST_EACH (const nghttp2_nv, field, &fields)
        head_bytes += field->namelen + field->valuelen;
    if (head_bytes > REQUEST_HEAD_MEGABYTES * MEGABYTE)
        return exchange_head_too_large(arena, transfer);
    Stream *stream = ARENA_NEW(arena, Stream);
    Exchange exchange = send_once(arena, http2, transfer, &fields, stream);
    if (was_declined(stream))
        exchange = send_once(arena, http2, transfer, &fields, stream);
    if (exchange.failure == WIRE_DROPPED && stream->closed)
        *reset = stream->error_code;
    return exchange;
}
