/* serve.c: opens the listeners, says where they are, and serves until a signal. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/socket.h"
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

static bool open_listener(Listener *listener, const char *host, Error *error) {
    listener->socket = socket_listen(host, listener->port, error);
    if (listener->socket < 0 && errno == EADDRINUSE)
        error_hint(error, "stop what uses that port, or choose another with %s", listener->flag);
    if (listener->socket < 0)
        return false;
    listener->url = text_format(error->arena, "%s://%s", listener->scheme,
                                socket_address(error->arena, listener->socket));
    return true;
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
