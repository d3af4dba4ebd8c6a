#include "wire/auth/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/excerpt.h"
#include "base/interrupt.h"
#include "wire/auth/lifetime.h"

/* Long enough for a person to confirm a sign-in. */
#define TIME_LIMIT_MINUTES 2
#define OUTPUT_LIMIT MEGABYTE
#define SHOWN_OF_COMPLAINT 300
#define POLL_MILLISECONDS 10

enum { OUT, ERR, STREAMS };

typedef struct {
    pid_t id;
    struct pollfd pipes[STREAMS];
    Buffer output[STREAMS];
} Child;

/* Returns 0 or an errno. */
static int start(Child *child, const char *command) {
    int ends[STREAMS][2] = {{-1, -1}, {-1, -1}};
    int failure = pipe2(ends[OUT], O_CLOEXEC) || pipe2(ends[ERR], O_CLOEXEC) ? errno : 0;
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) || posix_spawnattr_init(&attributes))
        out_of_memory();
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, ends[OUT][1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[ERR][1], STDERR_FILENO);
    /* We ignore SIGPIPE, and a pipeline relies on it. */
    sigset_t usual;
    sigemptyset(&usual);
    sigaddset(&usual, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    if (!failure)
        failure = posix_spawn(&child->id, "/bin/sh", &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    for (int i = 0; i < STREAMS; i++) {
        child->pipes[i] = (struct pollfd){.fd = ends[i][0], .events = POLLIN};
        if (ends[i][1] >= 0)
            close(ends[i][1]);
    }
    return failure;
}

static void close_pipe(struct pollfd *end) {
    if (end->fd >= 0)
        close(end->fd);
    end->fd = -1;
}

/* Returns whether a pipe was ready. */
static bool read_some(Child *child, int milliseconds) {
    if (poll(child->pipes, STREAMS, milliseconds) <= 0)
        return false;
    for (int i = 0; i < STREAMS; i++) {
        if (!child->pipes[i].revents)
            continue;
        char bytes[4096];
        ssize_t count = read(child->pipes[i].fd, bytes, sizeof(bytes));
        if (count > 0)
            buffer_add(&child->output[i], (String){bytes, (size_t)count});
        else
            close_pipe(&child->pipes[i]);
    }
    return true;
}

static const char *reason_to_stop(const GrantCall *call, const Child *child, Duration deadline) {
    if (interrupt_count() > call->tolerated_interrupts)
        return "it was interrupted";
    if (child->output[OUT].length + child->output[ERR].length > OUTPUT_LIMIT)
        return "it printed more than 1 MB";
    return clock_monotonic() < deadline
               ? NULL
               : text_format(call->arena, "it did not end within %d minutes", TIME_LIMIT_MINUTES);
}

/* Waits for the command and not for its pipes, which an agent that it starts may keep open. Returns
 * what went wrong, or NULL. */
static const char *finish(const GrantCall *call, Child *child) {
    Duration deadline = clock_monotonic() + TIME_LIMIT_MINUTES * MINUTE;
    int status = 0;
    bool has_ended = false;
    while (read_some(child, has_ended ? 0 : POLL_MILLISECONDS) || !has_ended) {
        has_ended = has_ended || waitpid(child->id, &status, WNOHANG) != 0;
        const char *reason = reason_to_stop(call, child, deadline);
        if (reason && !has_ended) {
            kill(child->id, SIGKILL);
            waitpid(child->id, NULL, 0);
        }
        if (reason)
            return reason;
    }
    if (WIFSIGNALED(status))
        return text_format(call->arena, "it was ended by signal %d", WTERMSIG(status));
    return status ? text_format(call->arena, "it exited with status %d", WEXITSTATUS(status))
                  : NULL;
}

/* A token may hold a colon, but no space after it. */
static bool read_header_line(String line, Header *header) {
    if (!string_cut(line, ':', &header->name, &header->value) ||
        !string_starts_with(header->value, STRING(" ")))
        return false;
    header->value = string_trim(header->value);
    return wire_header_is_valid(PROTOCOL_HTTP, header->name, header->value);
}

static String without_scheme(String value) {
    String scheme = string_slice(value, 0, strlen("Bearer "));
    return string_is_fold(scheme, "Bearer ") ? string_slice(value, scheme.length, NOT_FOUND)
                                             : value;
}

static void take_header(const GrantCall *call, Header header, Grant *grant) {
    Arena *arena = call->arena;
    const Secrets *secrets = call->hooks->secrets;
    secrets_add_header(secrets, header);
    if (!string_is_fold(header.name, "Cookie")) {
        headers_set(arena, &grant->headers, header.name, header.value);
        return;
    }
    Headers pairs = cookie_header_pairs(arena, header.value);
    LIST_EACH (const Header, pair, &pairs)
        cookies_store(arena, &grant->cookies, &(Cookie){.name = pair->name, .value = pair->value});
}

/* Returns what is wrong, or NULL. It never quotes the output, which may be a secret. */
static const char *read_output(const GrantCall *call, String output, Grant *grant) {
    Arena *arena = call->arena;
    double now = lifetime_server_time(arena, NULL, clock_now());
    String token = without_scheme(output);
    if (output.length == 0)
        return "it printed nothing";
    if (!string_contains(token, STRING(" ")) &&
        wire_header_is_valid(PROTOCOL_HTTP, STRING("Authorization"), token) &&
        !string_starts_with(token, STRING("{"))) {
        secrets_add(call->hooks->secrets, SECRET_IN_USE, token);
        *grant = (Grant){.token = token, .lifetime = lifetime_of_token(arena, token, now)};
        return NULL;
    }
    size_t number = 1;
    for (String line; string_next_piece(&output, '\n', &line); number++) {
        Header header;
        if (string_trim(line).length == 0)
            continue;
        if (!read_header_line(string_trim(line), &header))
            return text_format(
                arena, "its output is not one token, and line %zu is not `Name: value`", number);
        take_header(call, header, grant);
        grant->lifetime = lifetime_shorter(
            grant->lifetime, lifetime_of_token(arena, without_scheme(header.value), now));
    }
    return NULL;
}

bool auth_command_run(const GrantCall *call, Grant *grant) {
    Arena *arena = call->arena;
    Child child = {.output = {{.arena = arena}, {.arena = arena}}};
    grant_log(call, "running the --auth-command");
    int failure = start(&child, call->identity->auth->command);
    const char *problem = failure
                              ? text_format(arena, "it could not be started: %s", strerror(failure))
                              : finish(call, &child);
    close_pipe(&child.pipes[OUT]);
    close_pipe(&child.pipes[ERR]);
    if (!problem)
        problem = read_output(call, string_trim(buffer_string(&child.output[OUT])), grant);
    if (!problem) {
        grant_log_success(call, "token", grant);
        return true;
    }
    String complaint = string_trim(buffer_string(&child.output[ERR]));
    complaint = string_slice(complaint, string_find_last_byte(complaint, '\n') + 1, NOT_FOUND);
    grant->was_refused = interrupt_count() <= call->tolerated_interrupts;
    return error_fail(call->error, "--auth-command failed: %s%s%s", problem,
                      complaint.length > 0 ? ", saying: " : "",
                      string_printable(arena, excerpt_of(complaint, SHOWN_OF_COMPLAINT)));
}
