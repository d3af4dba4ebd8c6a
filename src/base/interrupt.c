#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { LEVELS = 2 };

/* Signals belong to the process, so this state is global. */
static atomic_int count;
static atomic_bool is_raised; /* the first interrupt is interrupt_raise's */
static int pipes[LEVELS][2] = {{-1, -1}, {-1, -1}};
static String announcement = {"", 0};

static void on_signal(int number) {
    (void)number;
    if (atomic_exchange(&is_raised, false))
        return;
    int saved_errno = errno;
    int level = atomic_fetch_add(&count, 1);
    if (level == 0 && write(STDERR_FILENO, announcement.bytes, announcement.length) < 0)
        announcement.length = 0;
    if (level >= LEVELS || write(pipes[level][1], "!", 1) < 0)
        _exit(130);
    errno = saved_errno;
}

void interrupt_install(void) {
    if (pipes[0][0] >= 0)
        return;
    for (int level = 0; level < LEVELS; level++)
        if (pipe2(pipes[level], O_CLOEXEC) != 0)
            return;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void interrupt_announce(const char *line) {
    announcement = string_of(line);
}

int interrupt_count(void) {
    return atomic_load_explicit(&count, memory_order_relaxed);
}

void interrupt_raise(void) {
    int none = 0;
    if (atomic_compare_exchange_strong(&count, &none, 1))
        atomic_store(&is_raised, write(pipes[0][1], "!", 1) == 1);
}

void interrupt_withdraw(void) {
    char byte;
    if (atomic_exchange(&is_raised, false) && read(pipes[0][0], &byte, 1) == 1)
        atomic_fetch_sub(&count, 1);
}

int interrupt_descriptor(int tolerated) {
    return tolerated >= 0 && tolerated < LEVELS ? pipes[tolerated][0] : -1;
}

bool interrupt_sleep(Duration duration, int tolerated) {
    Duration end = clock_monotonic() + duration;
    for (Duration left = duration; left > 0 && interrupt_count() <= tolerated;
         left = end - clock_monotonic()) {
        struct pollfd wake = {.fd = interrupt_descriptor(tolerated), .events = POLLIN};
        ppoll(&wake, 1, &(struct timespec){left / SECOND, left % SECOND}, NULL);
    }
    return interrupt_count() <= tolerated;
}
