#include "cli/options/web_options.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/socket.h"

#ifdef __APPLE__
#define DEFAULT_BROWSER "open"
#else
#define DEFAULT_BROWSER "xdg-open"
#endif

const Option web_options[] = {
    {"port", OPTION_COUNT, offsetof(WebFlags, port), "PORT", "The port; 0 takes any free one",
     .initial = "9119", .maximum = UINT16_MAX},
    {"host", OPTION_TEXT, offsetof(WebFlags, web.host), "HOST",
     "The address to listen on; by default AAT_HOST, else 127.0.0.1"},
    {"dev", OPTION_FLAG, offsetof(WebFlags, web.logs), NULL, "Log each request on stderr"},
    {0},
};

static const char *variable_or(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

static void show_page(const Invocation *invocation, const WebFlags *flags, const char *address,
                      const char *page) {
    const char *url = text_format(invocation->arena, "http://%s%s", address, page);
    printf("%s\n", url);
    fflush(stdout);
    if (!flags->opens)
        return;
    char *words[] = {(char *)variable_or("BROWSER", DEFAULT_BROWSER), (char *)url, NULL};
    signal(SIGCHLD, SIG_IGN); /* Nothing waits for the browser. */
    pid_t browser;
    int failure = posix_spawnp(&browser, words[0], NULL, NULL, words, environ);
    if (failure)
        error_warn(invocation->error, NO_LOCATION,
                   "cannot start %s (%s); open the address yourself", words[0], strerror(failure));
}

static bool is_loopback(const char *address) {
    return string_starts_with(string_of(address), STRING("127.")) ||
           string_starts_with(string_of(address), STRING("[::1]"));
}

ExitCode web_serve(const Invocation *invocation, WebFlags *flags, const char *page, bool shares) {
    Arena *arena = invocation->arena;
    Error *error = invocation->error;
    const char *host = flags->web.host ? flags->web.host : variable_or("AAT_HOST", "127.0.0.1");
    flags->web.host = host;
    size_t first = error->problems.count;
    int socket = socket_listen(host, flags->port, error);
    if (socket < 0 && errno == EADDRINUSE && shares) {
        error_truncate(error, first);
        const char *taken =
            text_format(arena, strchr(host, ':') ? "[%s]:%zu" : "%s:%zu", host, flags->port);
        if (web_server_answers(arena, &flags->web.site, taken)) {
            show_page(invocation, flags, taken, page);
            return EXIT_OK;
        }
        socket = socket_listen(host, 0, error);
    } else if (socket < 0 && errno == EADDRINUSE) {
        error_hint(error, "stop what uses that port, or choose another with --port");
    }
    if (socket < 0)
        return EXIT_ERROR;

    const char *address = socket_address(arena, socket);
    if (!is_loopback(address))
        error_warn(error, NO_LOCATION, "anyone who can reach %s can read the archives", address);
    interrupt_install();
    if (!web_server_start(arena, &flags->web, socket, error))
        return EXIT_ERROR;
    printf("Serving %s until interrupted, at\n",
           flags->web.site.only ? flags->web.site.only->shown_path : flags->web.site.root);
    show_page(invocation, flags, address, page);
    invocation_print_problems(invocation);
    while (interrupt_sleep(HOUR, 0))
        continue;
    return EXIT_OK;
}
