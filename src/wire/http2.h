/* http2.h: gRPC's transport: one request at a time over one HTTP/2 connection. Internal to `wire`.
 *
 * It does not use libcurl's HTTP/2, which loses the answer of a server that refuses a call before
 * it has read all of it, and cannot tell a call that a server declined from one that it dropped. */
#ifndef AAT_WIRE_HTTP2_H
#define AAT_WIRE_HTTP2_H

#include "wire/transfer.h"

#define HTTP2_NOT_RESET (-1)

/* Serves one target. It connects on first use, and again whenever the connection has gone. */
typedef struct Http2 Http2;

/* Lives as long as `arena`, and so must `tls`. */
Http2 *http2_create(Arena *arena, const TlsSettings *tls);

/* Header names must be in lower case. A request is sent again only if the server says that it did
 * not look at it, as one does that is about to close the connection. If the failure is that
 * the stream was reset, `*reset` is HTTP/2's error code; otherwise it is HTTP2_NOT_RESET. */
Exchange http2_transfer(Arena *arena, Http2 *http2, const Transfer *transfer, int64_t *reset);

#endif
