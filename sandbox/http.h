/* http.h: serves one of the shop's services over HTTP/1.1, with a thread for each connection. */
#ifndef AAT_SANDBOX_HTTP_H
#define AAT_SANDBOX_HTTP_H

#include "shop/shop.h"

typedef struct HttpServer HttpServer;

/* Takes over the listening socket. NULL if the server cannot start. */
HttpServer *http_server_start(Arena *arena, Shop *shop, Service service, int socket);

/* Closes every connection and waits for its thread. Accepts NULL. */
void http_server_stop(HttpServer *server);

#endif
