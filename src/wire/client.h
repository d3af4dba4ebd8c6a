/* client.h: sends one request, over HTTP or gRPC, and says what came of it.
 *
 * A request goes out once and as it is: never repaired, and never sent again behind the caller's
 * back. A client keeps its connections open between requests, and belongs to one thread at a time,
 * so each lane has its own. Creating one is cheap; it connects on first use. */
#ifndef AAT_WIRE_CLIENT_H
#define AAT_WIRE_CLIENT_H

#include <stdatomic.h>

#include "base/file.h"
#include "model/auth.h"
#include "model/status.h"
#include "wire/pacer.h"
#include "wire/proto.h"

#define DEFAULT_REQUEST_TIMEOUT (30 * SECOND)
#define DEFAULT_MAX_RESPONSE_BYTES (64 * MEGABYTE)
#define REDIRECT_LIMIT 10
#define SAMPLE_EVENTS 5

/* A zeroed one has the defaults. What it points to must outlive the client. */
typedef struct {
    Duration timeout;          /* for a request in all, redirects included */
    size_t max_response_bytes; /* after decompression */
    TlsSettings tls, grpc_tls;

    Pacer *pacer;         /* or NULL */
    bool stays_in_origin; /* steps follow redirects only as cases do */

    /* If set, an HTTP answer that may never end is a Response with `is_sample`, and its connection
     * is closed. A stream of events (model/stream.h) is read for SAMPLE_EVENTS events or this long
     * after its headers. Another 2xx body of unknown length is read this long, once it has begun.
     */
    Duration sample_streams_for;
} ClientSettings;

typedef struct Client Client;

Client *client_create(const ClientSettings *settings);

/* Accepts NULL. */
void client_destroy(Client *client);

typedef enum {
    /* Follows redirects anywhere, dropping credentials when the origin changes. A gRPC server that
     * cannot be reached, or drops the call, gives an UNAVAILABLE response. */
    SEND_STEP,
    /* Follows redirects only within the origin; any other 3xx is the response. So is the last 3xx
     * of a loop, and a 301 or 302 that would take a PUT, PATCH or DELETE to another path. */
    SEND_CASE,
} SendPurpose;

/* For a set of statuses from 300 to 308. */
#define REDIRECT_BIT(status) (1U << ((status)-300))
#define ALL_REDIRECTS (~0U)

/* A zeroed one sends a step over HTTP. */
typedef struct {
    SendPurpose purpose;
    int tolerated_interrupts; /* 0, or 1 for cleanup: see base/interrupt.h */
    Duration timeout;         /* if set and shorter, replaces the client's */
    /* Where streams are sampled: its spec says that the answer may be one, of whatever type. Then a
     * 2xx body of unknown length is also a sample once it pauses before or between its lines. */
    bool may_stream;
    bool unpaced;
    atomic_size_t *sent;      /* counts each request, redirects included; or NULL */
    unsigned final_redirects; /* the statuses that are the response, and are not followed */
    const ProtoTypes *proto;  /* required for gRPC */

    /* Headers that must not follow a redirect to another origin, besides Authorization,
     * Proxy-Authorization, Cookie, X-API-Key and X-Auth-Token. Such as auth_header_name(auth). */
    NameList credential_headers;
} SendOptions;

typedef enum {
    WIRE_OK,
    /* The server has not seen the request. */
    WIRE_NOT_SENT,       /* the client refused it: a bad header, URL or protobuf message */
    WIRE_CANNOT_CONNECT, /* refused, unreachable, no such host, or no connection in time */
    WIRE_TLS,            /* the handshake failed */
    /* The server may have acted on it. */
    WIRE_DROPPED, /* closed, reset, cut short, or not an answer in this protocol */
    WIRE_TIMEOUT,
    WIRE_TOO_LARGE,
    WIRE_REDIRECTS, /* more than REDIRECT_LIMIT, or one that leads nowhere */
    WIRE_INTERRUPTED,
} WireFailure;

typedef struct {
    /* NULL after a failure, with one exception: the UNAVAILABLE of SEND_STEP has both. */
    Response *response;
    WireFailure failure;
    ErrorCategory category; /* for retry rules; CATEGORY_NONE for a failure never to be retried */
    const char *reason;     /* one printable line that names the host; NULL for WIRE_OK */
} Exchange;

/* Waits for the pacer, then sends. The result lives in `arena`. An HTTP request gets Host,
 * User-Agent, Accept-Encoding and Content-Length unless it has them, and no other header. One whose
 * own Content-Length is wrong is not sent. */
Exchange client_send(Arena *arena, Client *client, const Request *request,
                     const SendOptions *options);

/* Whether a request that failed in this way may have reached the server. */
static inline bool wire_failure_was_sent(WireFailure failure) {
    return failure != WIRE_NOT_SENT && failure != WIRE_CANNOT_CONNECT && failure != WIRE_TLS;
}

/* Whether client_send would take this header or, for gRPC, this metadata. */
bool wire_header_is_valid(Protocol protocol, String name, String value);

#endif
