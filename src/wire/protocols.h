/* protocols.h: what client_send hands to HTTP or to gRPC. Internal to `wire`. */
#ifndef AAT_WIRE_PROTOCOLS_H
#define AAT_WIRE_PROTOCOLS_H

#include "wire/channel.h"
#include "wire/http2.h"

/* A request whose headers are valid, with the address of its base URL. */
typedef struct {
    const Request *request;
    const SendOptions *options;
    const ClientSettings *settings;
    Channel *channel;  /* for HTTP */
    Http2 *connection; /* for gRPC */
    bool is_streamed;  /* its gRPC method answers with a stream */
    Address address;
    Bounds bounds; /* not started yet */
} WireCall;

Exchange http_send(Arena *arena, const WireCall *call);
Exchange grpc_send(Arena *arena, const WireCall *call);

/* Waits for the pacer, and keeps that time out of `bounds`. False if interrupted. */
bool call_wait_turn(const WireCall *call, Bounds *bounds);

#endif
