/* tls.h: the client's side of TLS for gRPC, from bytes to bytes. Internal to `wire`. */
#ifndef AAT_WIRE_TLS_H
#define AAT_WIRE_TLS_H

#include "base/buffer.h"
#include "model/auth.h"

typedef struct Tls Tls;

/* Lives as long as `arena`. `name` is the host name or IP address to verify. Never NULL: a file
 * that cannot be used makes the first tls_convert fail. */
Tls *tls_create(Arena *arena, const TlsSettings *settings, String name);

/* Takes bytes from the network and plain bytes to send, either of which may be empty. Appends what
 * it could decrypt to `plain_in`, and what must go to the network to `network_out`. Returns NULL,
 * or why the connection has failed. */
const char *tls_convert(Tls *tls, String network_in, String plain_out, Buffer *plain_in,
                        Buffer *network_out);

#endif
