#include "grpc/server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "grpc/connection.h"

#define MAX_CONNECTIONS 512
#define ACCEPT_PAUSE_MILLISECONDS 10

typedef struct {
    GrpcServer *server; /* NULL while there is no thread to join */
    int socket;
    pthread_t thread;
    atomic_bool done;
} Worker;

struct GrpcServer {
    Shop *shop;
    int socket;
    int stop_event; /* never read, so every thread sees it */
    pthread_t acceptor;
    Worker workers[MAX_CONNECTIONS]; /* only the acceptor starts and joins them */
};

static void *run_worker(void *state) {
    Worker *worker = state;
    grpc_connection_serve(worker->server->shop, worker->socket, worker->server->stop_event);
    close(worker->socket);
    worker->done = true;
    return NULL;
}

static void join_worker(Worker *worker) {
    if (worker->server)
        pthread_join(worker->thread, NULL);
    worker->server = NULL;
}

static bool start_worker(GrpcServer *server, int socket) {
    for (Worker *worker = server->workers; worker < server->workers + MAX_CONNECTIONS; worker++) {
        if (worker->server && !worker->done)
            continue;
        join_worker(worker);
        worker->server = server;
        worker->socket = socket;
        worker->done = false;
        if (pthread_create(&worker->thread, NULL, run_worker, worker) == 0)
            return true;
        worker->server = NULL;
        break;
    }
    return false;
}

static void *accept_connections(void *state) {
    GrpcServer *server = state;
    struct pollfd waits[] = {{server->stop_event, POLLIN}, {server->socket, POLLIN}};
    while (poll(waits, COUNT_OF(waits), -1) < 0 || !waits[0].revents) {
        int on = 1, socket = accept4(server->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) {
            /* With no descriptor to spare, the listener stays readable and this would spin. */
            poll(waits, 1, ACCEPT_PAUSE_MILLISECONDS);
            continue;
        }
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        if (!start_worker(server, socket))
            close(socket);
    }
    for (size_t i = 0; i < MAX_CONNECTIONS; i++)
        join_worker(&server->workers[i]);
    return NULL;
}

GrpcServer *grpc_server_start(Arena *arena, Shop *shop, int socket) {
    GrpcServer *server = ARENA_NEW(arena, GrpcServer);
    server->shop = shop;
    server->socket = socket;
    server->stop_event = eventfd(0, EFD_CLOEXEC);
    if (server->stop_event >= 0) {
        if (pthread_create(&server->acceptor, NULL, accept_connections, server) == 0)
            return server;
        close(server->stop_event);
    }
    close(socket);
    return NULL;
}

void grpc_server_stop(GrpcServer *server) {
    if (!server)
        return;
    eventfd_write(server->stop_event, 1);
    pthread_join(server->acceptor, NULL);
    close(server->stop_event);
    close(server->socket);
}
