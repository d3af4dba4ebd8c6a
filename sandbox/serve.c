/* serve.c: opens the listeners, says where they are, and serves until a signal. */
#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "commands.h"
#include "grpc/server.h"
#include "http.h"

#define MAX_LATENCY_FACTOR 1000

typedef struct {
    const char *host;
    size_t api_port, pay_port, grpc_port;
    ShopSettings shop;
    bool quiet;
} ServeOptions;

typedef struct {
    const char *name, *scheme, *flag;
    size_t port;
    int socket; /* -1 until it is open, and again once a server owns it */
    const char *url;
} Listener;

enum { LISTENER_SHOP, LISTENER_PAYMENTS, LISTENER_GRPC, LISTENER_COUNT };

static bool bind_and_listen(Listener *listener, const struct addrinfo *address) {
    int on = 1;
    listener->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return listener->socket >= 0 &&
           setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
           bind(listener->socket, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(listener->socket, SOMAXCONN) == 0;
}

/* Asks the socket, because only the system knows which port 0 became. */
static bool find_url(Listener *listener, Error *error) {
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(listener->socket, (struct sockaddr *)&address, &length) != 0 ||
        getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return error_fail(error, "cannot tell the address of the %s listener", listener->name);
    listener->url = address.ss_family == AF_INET6
                        ? text_format(error->arena, "%s://[%s]:%s", listener->scheme, host, port)
                        : text_format(error->arena, "%s://%s:%s", listener->scheme, host, port);
    return true;
}

static bool open_listener(Listener *listener, const char *host, Error *error) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    const char *port = text_format(error->arena, "%zu", listener->port);
    const char *shown_host = string_printable(error->arena, string_of(host));
    struct addrinfo *address;
    int failure = getaddrinfo(host, port, &hints, &address);
    if (failure != 0)
        return error_fail(error, "cannot listen on %s: %s", shown_host, gai_strerror(failure));
    bool listening = bind_and_listen(listener, address);
    int reason = errno;
    freeaddrinfo(address);
    if (listening)
        return find_url(listener, error);
    error_fail(error, "cannot listen on %s:%s: %s", shown_host, port, strerror(reason));
    if (reason == EADDRINUSE)
        error_hint(error, "stop what uses that port, or choose another with %s", listener->flag);
    return false;
}

static int hand_over(Listener *listener) {
    int socket = listener->socket;
    listener->socket = -1;
    return socket;
}

static bool run_servers(Shop *shop, Listener *listeners, Error *error) {
    /* Blocked before any thread starts, so that only sigwait below receives them. */
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    HttpServer *api =
        http_server_start(error->arena, shop, SERVICE_SHOP, hand_over(&listeners[LISTENER_SHOP]));
    HttpServer *payments = http_server_start(error->arena, shop, SERVICE_PAYMENTS,
                                             hand_over(&listeners[LISTENER_PAYMENTS]));
    GrpcServer *grpc = grpc_server_start(error->arena, shop, hand_over(&listeners[LISTENER_GRPC]));
    bool started = api && payments && grpc;
    if (started) {
        for (int i = 0; i < LISTENER_COUNT; i++)
            printf("%-8s  %s\n", listeners[i].name, listeners[i].url);
        puts("ready");
        fflush(stdout);
        int received;
        sigwait(&stop_signals, &received);
    }
    shop_cancel_delays(shop);
    grpc_server_stop(grpc);
    http_server_stop(payments);
    http_server_stop(api);
    return started || error_fail(error, "cannot start the servers' threads");
}

static ExitCode serve(const Invocation *invocation) {
    ServeOptions *options = invocation->options;
    Error *error = invocation->error;
    if (options->shop.latency > MAX_LATENCY_FACTOR)
        return invocation_fail(invocation, "--latency may be at most %d", MAX_LATENCY_FACTOR);
    options->shop.log = options->quiet ? NULL : stderr;

    Listener listeners[LISTENER_COUNT] = {
        [LISTENER_SHOP] = {"shop", "http", "--api-port", options->api_port, -1},
        [LISTENER_PAYMENTS] = {"payments", "http", "--pay-port", options->pay_port, -1},
        [LISTENER_GRPC] = {"grpc", "grpc", "--grpc-port", options->grpc_port, -1},
    };
    bool succeeded = true;
    for (int i = 0; succeeded && i < LISTENER_COUNT; i++)
        succeeded = open_listener(&listeners[i], options->host, error);
    if (succeeded) {
        Shop *shop = shop_create(options->shop);
        succeeded = run_servers(shop, listeners, error);
        shop_destroy(shop);
    }
    for (int i = 0; i < LISTENER_COUNT; i++)
        if (listeners[i].socket >= 0)
            close(listeners[i].socket);
    return succeeded ? EXIT_OK : EXIT_FAILED;
}

static const Option option_table[] = {
    {"host", OPTION_TEXT, offsetof(ServeOptions, host), "HOST", "The address to listen on",
     .initial = "127.0.0.1"},
    {"api-port", OPTION_COUNT, offsetof(ServeOptions, api_port), "PORT", "The shop's port",
     .initial = "8765", .maximum = UINT16_MAX},
    {"pay-port", OPTION_COUNT, offsetof(ServeOptions, pay_port), "PORT", "The port of payments",
     .initial = "8766", .maximum = UINT16_MAX},
    {"grpc-port", OPTION_COUNT, offsetof(ServeOptions, grpc_port), "PORT",
     "The port of payments over gRPC", .initial = "8767", .maximum = UINT16_MAX},
    {"latency", OPTION_NUMBER, offsetof(ServeOptions, shop.latency), "FACTOR",
     "Scale the delays of charging and shipping; 0 turns them off", .initial = "1"},
    {"seed", OPTION_SEED, offsetof(ServeOptions, shop.seed), "N",
     "Decide the tokens and tracking numbers", .initial = "1"},
    {"buggy", OPTION_FLAG, offsetof(ServeOptions, shop.buggy), NULL,
     "Plant a few faults for the fuzzer to find"},
    {"no-auth", OPTION_FLAG, offsetof(ServeOptions, shop.no_auth), NULL,
     "Ask for no token and no API key"},
    {"quiet", OPTION_FLAG, offsetof(ServeOptions, quiet), NULL, "Log no requests"},
    {0},
};

const Command command_serve = {
    .name = "serve",
    .summary = "Serve the shop until interrupted",
    .description =
        "Prints the address of each listener and then \"ready\". A port of 0 picks a free one.",
    .example = "aat-sandbox serve --buggy --latency 0",
    .groups = {{option_table}},
    .options_size = sizeof(ServeOptions),
    .run = serve,
};
