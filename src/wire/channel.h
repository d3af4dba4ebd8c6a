/* channel.h: one request and one response through libcurl, with its helpful habits turned off.
 * Internal to `wire`: HTTP and gRPC are both built on it. */
#ifndef AAT_WIRE_CHANNEL_H
#define AAT_WIRE_CHANNEL_H

#include "wire/address.h"
#include "wire/client.h"

/* Keeps connections open. An HTTP channel may serve many hosts, a gRPC channel only one. */
typedef struct Channel Channel;

/* `tls` must outlive the channel. */
Channel *channel_create(Protocol protocol, const TlsSettings *tls);

/* Accepts NULL. */
void channel_destroy(Channel *channel);

/* What bounds a request, with all its redirects. */
typedef struct {
    Duration timeout;
    Duration started; /* by the monotonic clock */
    size_t max_response_bytes;
    int tolerated_interrupts;
} Bounds;

typedef struct {
    const char *method;
    const char *url;        /* http or https, in printable ASCII */
    Address address;        /* where the URL leads */
    const char *tls_name;   /* the name to verify, if not the host's */
    const Headers *headers; /* each valid */
    String body;
    Bounds bounds;
} Transfer;

/* The response's body is as it was received: still compressed, or still framed. */
Exchange channel_transfer(Arena *arena, Channel *channel, const Transfer *transfer);

/* The absolute URL that the last response's Location names, or NULL. Valid until the next
 * transfer. */
const char *channel_redirect_url(Channel *channel);

Exchange exchange_failure(Arena *arena, WireFailure failure, ErrorCategory category,
                          const char *format, ...) PRINTF_LIKE(4, 5);
Exchange exchange_interrupted(Arena *arena);
Exchange exchange_too_large(Arena *arena, const Transfer *transfer);

#endif
