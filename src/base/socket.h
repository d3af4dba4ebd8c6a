/* socket.h: listening TCP sockets. */
#ifndef AAT_BASE_SOCKET_H
#define AAT_BASE_SOCKET_H

#include "base/error.h"

/* A non-blocking socket; port 0 takes any free one. On failure -1, with `errno` set to EADDRINUSE
 * if the port is taken. */
int socket_listen(const char *host, size_t port, Error *error);

/* The numeric `host:port` that it is bound to, as a URL writes them. */
const char *socket_address(Arena *arena, int descriptor);

#endif
