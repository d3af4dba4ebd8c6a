#include "grpc/connection.h"

#include <errno.h>
#include <nghttp2/nghttp2.h>
#include <poll.h>
#include <sys/socket.h>

#include "grpc/stream.h"

#define MAX_STREAMS 100
#define IO_SIZE ((size_t)16 * 1024)

typedef struct {
    int32_t id;
    GrpcStream *stream; /* NULL while the slot is free */
    size_t output_sent;
    bool responding; /* the response headers are submitted */
} Slot;

typedef struct {
    Shop *shop;
    nghttp2_session *session;
    Slot slots[MAX_STREAMS];
    Buffer unsent; /* gathers a reply's frames, so that they leave in one packet */
} Connection;

static nghttp2_nv header(const char *name, String value) {
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value.bytes, strlen(name), value.length,
                        NGHTTP2_NV_FLAG_NONE};
}

/* Status texts are the server's own, in printable ASCII without %, so they need no escaping. */
static size_t status_headers(const GrpcStream *stream, nghttp2_nv *headers) {
    headers[0] = header("grpc-status", string_format(stream->arena, "%d", stream->status.code));
    headers[1] = header("grpc-message", stream->status.content);
    return stream->status.code == GRPC_OK ? 1 : 2;
}

static ssize_t read_output(nghttp2_session *session, int32_t id, uint8_t *into, size_t room,
                           uint32_t *flags, nghttp2_data_source *source, void *connection) {
    (void)connection;
    Slot *slot = source->ptr;
    GrpcStream *stream = slot->stream;
    String piece =
        string_slice(buffer_string(&stream->output), slot->output_sent, slot->output_sent + room);
    if (piece.length == 0 && !stream->finished)
        return NGHTTP2_ERR_DEFERRED;
    memcpy(into, piece.bytes, piece.length);
    slot->output_sent += piece.length;
    if (stream->finished && slot->output_sent == stream->output.length) {
        nghttp2_nv trailers[2];
        *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
        if (nghttp2_submit_trailer(session, id, trailers, status_headers(stream, trailers)) != 0)
            return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    }
    return (ssize_t)piece.length;
}

/* Sends what the stream has ready. A call that ends with no message is one block of headers. */
static void respond(nghttp2_session *session, Slot *slot) {
    const GrpcStream *stream = slot->stream;
    if (slot->responding) {
        nghttp2_session_resume_data(session, slot->id);
        return;
    }
    nghttp2_nv headers[4] = {header(":status", STRING("200")),
                             header("content-type", STRING("application/grpc"))};
    if (stream->output.length > 0)
        nghttp2_submit_response(session, slot->id, headers, 2,
                                &(nghttp2_data_provider){{.ptr = slot}, read_output});
    else if (stream->finished)
        nghttp2_submit_response(session, slot->id, headers, 2 + status_headers(stream, headers + 2),
                                NULL);
    else
        return;
    slot->responding = true;
}

static int on_begin_headers(nghttp2_session *session, const nghttp2_frame *frame, void *state) {
    Connection *connection = state;
    if (frame->hd.type != NGHTTP2_HEADERS || frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;
    for (Slot *slot = connection->slots; slot < connection->slots + MAX_STREAMS; slot++) {
        if (slot->stream)
            continue;
        *slot = (Slot){frame->hd.stream_id, grpc_stream_create(connection->shop)};
        nghttp2_session_set_stream_user_data(session, slot->id, slot);
        return 0;
    }
    return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_length, const uint8_t *value, size_t value_length, uint8_t flags,
                     void *connection) {
    (void)flags;
    (void)connection;
    const Slot *slot = nghttp2_session_get_stream_user_data(session, frame->hd.stream_id);
    if (slot)
        grpc_stream_set_header(slot->stream, (String){(const char *)name, name_length},
                               (String){(const char *)value, value_length});
    return 0;
}

static void deliver(nghttp2_session *session, int32_t id, String bytes, bool last) {
    Slot *slot = nghttp2_session_get_stream_user_data(session, id);
    if (slot) {
        grpc_stream_receive(slot->stream, bytes, last);
        respond(session, slot);
    }
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *bytes,
                   size_t length, void *connection) {
    (void)flags;
    (void)connection;
    deliver(session, id, (String){(const char *)bytes, length}, false);
    return 0;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *connection) {
    (void)connection;
    if (frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA)
        deliver(session, frame->hd.stream_id, STRING(""),
                frame->hd.flags & NGHTTP2_FLAG_END_STREAM);
    return 0;
}

static void free_slot(Slot *slot) {
    if (slot && slot->stream) {
        arena_destroy(slot->stream->arena);
        slot->stream = NULL;
    }
}

static int on_stream_close(nghttp2_session *session, int32_t id, uint32_t code, void *connection) {
    (void)code;
    (void)connection;
    free_slot(nghttp2_session_get_stream_user_data(session, id));
    return 0;
}

static void start_session(Connection *connection) {
    const nghttp2_settings_entry limit = {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, MAX_STREAMS};
    nghttp2_session_callbacks *callbacks;
    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        out_of_memory();
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    if (nghttp2_session_server_new(&connection->session, callbacks, connection) != 0 ||
        nghttp2_submit_settings(connection->session, NGHTTP2_FLAG_NONE, &limit, 1) != 0)
        out_of_memory();
    nghttp2_session_callbacks_del(callbacks);
}

static bool can_retry(void) {
    return errno == EAGAIN || errno == EINTR;
}

/* Writes until nothing is left or the socket is full. False if the connection is lost. */
static bool send_frames(Connection *connection, int socket) {
    Buffer *unsent = &connection->unsent;
    for (;;) {
        while (unsent->length < IO_SIZE) {
            const uint8_t *frame;
            ssize_t length = nghttp2_session_mem_send(connection->session, &frame);
            if (length < 0)
                return false;
            if (length == 0)
                break;
            buffer_add(unsent, (String){(const char *)frame, (size_t)length});
        }
        if (unsent->length == 0)
            return true;
        ssize_t sent = send(socket, unsent->bytes, unsent->length, MSG_NOSIGNAL);
        if (sent < 0)
            return can_retry();
        unsent->length -= (size_t)sent;
        memmove(unsent->bytes, unsent->bytes + sent, unsent->length);
    }
}

static bool receive_frames(Connection *connection, int socket) {
    uint8_t bytes[IO_SIZE];
    ssize_t length = recv(socket, bytes, sizeof bytes, 0);
    if (length < 0)
        return can_retry();
    return length > 0 && nghttp2_session_mem_recv(connection->session, bytes, (size_t)length) >= 0;
}

/* One round of writing, waiting and reading. False when the connection is over. */
static bool exchange_frames(Connection *connection, int socket, int stop_event) {
    if (!send_frames(connection, socket))
        return false;
    /* A client that does not read gets no more served, which bounds what is buffered for it. */
    bool blocked = connection->unsent.length > 0;
    if (!blocked && !nghttp2_session_want_read(connection->session))
        return false;
    struct pollfd waits[] = {{socket, blocked ? POLLOUT : POLLIN}, {stop_event, POLLIN}};
    if (poll(waits, COUNT_OF(waits), -1) < 0)
        return can_retry();
    return !waits[1].revents && (blocked || receive_frames(connection, socket));
}

void grpc_connection_serve(Shop *shop, int socket, int stop_event) {
    Connection connection = {.shop = shop, .unsent = {.arena = arena_create()}};
    start_session(&connection);
    while (exchange_frames(&connection, socket, stop_event)) {
    }
    nghttp2_session_del(connection.session);
    for (size_t i = 0; i < MAX_STREAMS; i++)
        free_slot(&connection.slots[i]);
    arena_destroy(connection.unsent.arena);
}
