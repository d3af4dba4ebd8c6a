/* link.h: a stream of bytes to a gRPC target, with TLS if the target asks for it. Internal to
 * `wire`. */
#ifndef AAT_WIRE_LINK_H
#define AAT_WIRE_LINK_H

#include "wire/transfer.h"

typedef struct Link Link;

/* Connects, but leaves the handshake to link_move. The link lives as long as `home`. Returns NULL
 * and fills `failure`, in `arena`, if there is no connection. */
Link *link_open(Arena *arena, Arena *home, const Transfer *transfer, const TlsSettings *tls,
                Exchange *failure);

/* Keeps bytes for link_move to write. */
void link_queue(Link *link, String bytes);

/* Whether so much is waiting to be written that more should not be queued. */
bool link_is_full(const Link *link);

typedef enum {
    LINK_OPEN,
    LINK_CLOSED,
    LINK_RESET,
    LINK_TLS_FAILED, /* see link_tls_problem */
    LINK_TIMED_OUT,
    LINK_INTERRUPTED,
} LinkState;

/* Writes and reads what it can. With `bounds` it first waits until it can do either; with NULL it
 * does not wait. `*received` may be empty, may be filled whatever the state, and lasts until the
 * next call. */
LinkState link_move(Link *link, const Bounds *bounds, String *received);

const char *link_tls_problem(const Link *link);

#endif
