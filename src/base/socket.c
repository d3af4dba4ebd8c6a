#include "base/socket.h"

#include <errno.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

int socket_listen(const char *host, size_t port, Error *error) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    const char *shown_host = text_printable(error->arena, host);
    struct addrinfo *address;
    int failure = getaddrinfo(host, text_format(error->arena, "%zu", port), &hints, &address);
    if (failure != 0) {
        error_fail(error, "cannot listen on %s: %s", shown_host, gai_strerror(failure));
        errno = EADDRNOTAVAIL;
        return -1;
    }
    int on = 1;
    int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool listening = descriptor >= 0 &&
                     setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                     bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
                     listen(descriptor, SOMAXCONN) == 0;
    int reason = errno;
    freeaddrinfo(address);
    if (listening)
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    error_fail(error, "cannot listen on %s:%zu: %s", shown_host, port, strerror(reason));
    errno = reason;
    return -1;
}

const char *socket_address(Arena *arena, int descriptor) {
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    if (getsockname(descriptor, (struct sockaddr *)&address, &length) == 0)
        getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    return address.ss_family == AF_INET6 ? text_format(arena, "[%s]:%s", host, port)
                                         : text_format(arena, "%s:%s", host, port);
}
