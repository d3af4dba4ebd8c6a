/* channel.h: libcurl, with its helpful habits turned off. Internal to `wire`.
 *
 * A channel either makes HTTP transfers, to any number of hosts and over connections that it keeps
 * open, or is one bare connection for another protocol to use. */
#ifndef AAT_WIRE_CHANNEL_H
#define AAT_WIRE_CHANNEL_H

#include "wire/transfer.h"

typedef struct Channel Channel;

/* `tls` must outlive the channel. */
Channel *channel_create(const TlsSettings *tls);

/* Accepts NULL. */
void channel_destroy(Channel *channel);

/* Over HTTP/2 if the address has TLS, the server offers it and the request suits it. The response's
 * body is decompressed. */
Exchange channel_transfer(Arena *arena, Channel *channel, const Transfer *transfer);

/* The absolute URL that the last response's Location names, or NULL. Valid until the next
 * transfer. */
const char *channel_redirect_url(Channel *channel);

/* A bare connection to the transfer's address, through any proxy and without TLS. Returns NULL and
 * fills `failure` if there is none. */
Channel *channel_connect(Arena *arena, const Transfer *transfer, Exchange *failure);

/* For poll(2). */
int channel_descriptor(Channel *channel);

typedef enum { CHANNEL_OPEN, CHANNEL_CLOSED, CHANNEL_RESET } ChannelState;

/* Neither waits, so `*count` may be 0. */
ChannelState channel_read(Channel *channel, char *bytes, size_t capacity, size_t *count);
ChannelState channel_write(Channel *channel, String bytes, size_t *count);

#endif
