/* server.h: serves payments over gRPC, with a thread for each connection. */
#ifndef AAT_SANDBOX_GRPC_SERVER_H
#define AAT_SANDBOX_GRPC_SERVER_H

#include "shop/shop.h"

typedef struct GrpcServer GrpcServer;

/* Takes over the non-blocking listening socket. NULL if the server cannot start. */
GrpcServer *grpc_server_start(Arena *arena, Shop *shop, int socket);

/* Closes every connection and waits for its thread. Accepts NULL. */
void grpc_server_stop(GrpcServer *server);

#endif
