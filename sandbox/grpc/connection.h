/* connection.h: one cleartext HTTP/2 connection, whose streams are gRPC calls. */
#ifndef AAT_SANDBOX_GRPC_CONNECTION_H
#define AAT_SANDBOX_GRPC_CONNECTION_H

#include "shop/shop.h"

/* Serves the non-blocking `socket` until the client leaves or breaks the protocol, or `stop_event`
 * becomes readable. Calls are answered one at a time. Closes neither descriptor. */
void grpc_connection_serve(Shop *shop, int socket, int stop_event);

#endif
