/* transfer.h: one request on its way out, and the failures that both transports share. Internal to
 * `wire`. */
#ifndef AAT_WIRE_TRANSFER_H
#define AAT_WIRE_TRANSFER_H

#include "wire/address.h"
#include "wire/client.h"

#define USER_AGENT "aat/" AAT_VERSION

/* libcurl's own, which gRPC keeps to as well. */
#define REQUEST_HEAD_MEGABYTES 1

/* What bounds a request, with all its redirects. */
typedef struct {
    Duration timeout;
    Duration started; /* by the monotonic clock */
    size_t max_response_bytes;
    Duration sample_for; /* see ClientSettings */
    bool may_stream;     /* see SendOptions */
    int tolerated_interrupts;
} Bounds;

/* Rounded up, and 0 once the time is over. */
int bounds_milliseconds_left(const Bounds *bounds);
bool bounds_interrupted(const Bounds *bounds);

typedef struct {
    const char *method;
    const char *url;        /* in printable ASCII; for gRPC, only the path */
    Address address;        /* where the URL leads */
    const char *tls_name;   /* the name to verify, if not the host's */
    const Headers *headers; /* each valid */
    String body;
    Bounds bounds;

    /* For a gRPC call that is answered with a stream; else NULL. Reading ends once this holds of
     * the body so far, or after the bounds' `sample_for`, and the response is then a sample. */
    bool (*is_enough)(String body);
} Transfer;

/* POST, PUT and PATCH. */
bool http_method_has_body(const char *method);

Exchange exchange_failure(Arena *arena, WireFailure failure, ErrorCategory category,
                          const char *format, ...) PRINTF_LIKE(4, 5);
Exchange exchange_interrupted(Arena *arena);

/* `detail` must be printable. */
Exchange exchange_cannot_connect(Arena *arena, const Transfer *transfer, ErrorCategory category,
                                 const char *detail);
Exchange exchange_tls_failed(Arena *arena, const Transfer *transfer, const char *detail);
Exchange exchange_connect_timeout(Arena *arena, const Transfer *transfer);
Exchange exchange_head_too_large(Arena *arena, const Transfer *transfer);
Exchange exchange_too_large(Arena *arena, const Transfer *transfer);
Exchange exchange_badly_encoded(Arena *arena, const Transfer *transfer, const Response *response);
Exchange exchange_reset(Arena *arena, const Transfer *transfer);

/* `begun` says whether part of the response had arrived. */
Exchange exchange_timeout(Arena *arena, const Transfer *transfer, bool begun);
Exchange exchange_closed(Arena *arena, const Transfer *transfer, bool begun);

/* The server "sent `what`". */
Exchange exchange_broken(Arena *arena, const Transfer *transfer, const char *what);

#endif
