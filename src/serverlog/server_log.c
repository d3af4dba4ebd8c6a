#include "serverlog/server_log.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "serverlog/scanner.h"

#define CHUNK_BYTES ((size_t)64 * 1024)

/* A log that grows faster than it can be read must not hold up the run. */
#define CHUNKS_AT_ONCE 16
#define TRACES_KEPT 128
#define READ_INTERVAL (5 * MILLISECOND)

/* A trace has ended if nothing is added to its log for this long. */
#define QUIET_TIME (3 * MILLISECOND)
#define LONGEST_TRACE_TIME (100 * MILLISECOND)

/* Until a wait has shown how late this log is, and the bounds after that. */
#define FIRST_DELAY (500 * MILLISECOND)
#define SHORTEST_DELAY (50 * MILLISECOND)
#define LONGEST_DELAY (2 * SECOND)

typedef struct {
    const char *path;
    int descriptor;
    bool is_file;
    Scanner *scanner;
    Duration last_growth;
} Followed;

typedef struct {
    Arena *arena;
    Trace trace;
    LogMark began;
} KeptTrace;

struct ServerLog {
    pthread_mutex_t lock;
    pthread_t reader;
    bool has_reader;
    atomic_bool is_closing, is_late;

    LIST(Followed) files;
    char *chunk;
    LogMark now; /* counts the chunks read */

    KeptTrace kept[TRACES_KEPT]; /* a ring */
    size_t trace_count;
    Duration delay;
    bool has_measured;
};

static void keep_trace(void *state, const Trace *trace, uint64_t stamp) {
    ServerLog *log = state;
    KeptTrace *kept = &log->kept[log->trace_count++ % TRACES_KEPT];
    if (kept->arena)
        arena_reset(kept->arena);
    else
        kept->arena = arena_create();
    kept->trace = trace_copy(kept->arena, trace);
    kept->began = stamp;
}

static int open_to_read(const char *path) {
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
}

/* At a file's end: it may have been cut, or another put in its place. */
static bool start_over(Followed *file) {
    struct stat held, named;
    if (fstat(file->descriptor, &held) != 0)
        return false;
    if (held.st_size < lseek(file->descriptor, 0, SEEK_CUR))
        return lseek(file->descriptor, 0, SEEK_SET) == 0;
    if (stat(file->path, &named) != 0 || !S_ISREG(named.st_mode) ||
        (named.st_ino == held.st_ino && named.st_dev == held.st_dev))
        return false;
    int descriptor = open_to_read(file->path);
    if (descriptor < 0)
        return false;
    close(file->descriptor);
    file->descriptor = descriptor;
    return true;
}

/* Hold the lock. */
static void read_all(ServerLog *log) {
    LIST_EACH (Followed, file, &log->files) {
        for (size_t i = 0; i < CHUNKS_AT_ONCE; i++) {
            ssize_t got = read(file->descriptor, log->chunk, CHUNK_BYTES);
            if (got > 0) {
                scanner_feed(file->scanner, (String){log->chunk, (size_t)got}, ++log->now);
                file->last_growth = clock_monotonic();
            } else if (!file->is_file || !start_over(file)) {
                break;
            }
        }
    }
}

LogMark server_log_mark(ServerLog *log) {
    pthread_mutex_lock(&log->lock);
    read_all(log);
    LogMark now = log->now;
    pthread_mutex_unlock(&log->lock);
    return now;
}

static void *keep_reading(void *state) {
    ServerLog *log = state;
    while (!atomic_load(&log->is_closing)) {
        server_log_mark(log);
        nanosleep(&(struct timespec){.tv_nsec = READ_INTERVAL}, NULL);
    }
    return NULL;
}

static void close_log(void *resource) {
    ServerLog *log = resource;
    atomic_store(&log->is_closing, true);
    if (log->has_reader)
        pthread_join(log->reader, NULL);
    LIST_EACH (const Followed, file, &log->files)
        close(file->descriptor);
    for (size_t i = 0; i < TRACES_KEPT; i++)
        arena_destroy(log->kept[i].arena);
    pthread_mutex_destroy(&log->lock);
}

static bool follow(Arena *arena, ServerLog *log, const char *path, Error *error) {
    struct stat status;
    int descriptor = open_to_read(path);
    if (descriptor < 0)
        return error_fail(error, "cannot read the server log %s: %s",
                          text_quote(error->arena, path), strerror(errno));
    if (fstat(descriptor, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode))) {
        close(descriptor);
        return error_fail(error, "the server log %s is neither a file nor a pipe",
                          text_quote(error->arena, path));
    }
    lseek(descriptor, 0, SEEK_END);
    Followed file = {.path = path,
                     .descriptor = descriptor,
                     .is_file = S_ISREG(status.st_mode),
                     .scanner = scanner_create(arena, keep_trace, log)};
    LIST_PUSH(arena, &log->files, file);
    return true;
}

ServerLog *server_log_open(Arena *arena, const NameList *paths, Error *error) {
    ServerLog *log = ARENA_NEW(arena, ServerLog);
    log->chunk = arena_alloc_raw(arena, CHUNK_BYTES);
    log->delay = FIRST_DELAY;
    pthread_mutex_init(&log->lock, NULL);
    bool is_open = true;
    LIST_EACH (const char *const, path, paths)
        is_open &= follow(arena, log, *path, error);
    /* After the scanners, so that the thread ends before they do. */
    arena_defer(arena, close_log, log);
    if (!is_open)
        return NULL;
    int failure = pthread_create(&log->reader, NULL, keep_reading, log);
    log->has_reader = failure == 0;
    if (failure)
        error_fail(error, "cannot follow the server log: %s", strerror(failure));
    return failure ? NULL : log;
}

static void add_new(Arena *arena, Traces *traces, const Trace *trace) {
    LIST_EACH (const Trace, other, traces)
        if (other->key == trace->key)
            return;
    Trace copy = trace_copy(arena, trace);
    LIST_PUSH(arena, traces, copy);
}

/* Returns whether one of them may still be growing. */
static bool collect(Arena *arena, ServerLog *log, LogMark since, Traces *traces) {
    bool is_growing = false;
    pthread_mutex_lock(&log->lock);
    read_all(log);
    size_t count = log->trace_count;
    for (size_t i = count > TRACES_KEPT ? count - TRACES_KEPT : 0; log->now > since && i < count;
         i++)
        if (log->kept[i % TRACES_KEPT].began > since)
            add_new(arena, traces, &log->kept[i % TRACES_KEPT].trace);
    LIST_EACH (const Followed, file, &log->files) {
        Trace trace;
        if (!scanner_peek(arena, file->scanner, since, &trace))
            continue;
        add_new(arena, traces, &trace);
        is_growing |= clock_monotonic() - file->last_growth < QUIET_TIME;
    }
    pthread_mutex_unlock(&log->lock);
    return is_growing;
}

/* A wait in vain says little, since not every 500 has a trace. But a log that has none at all must
 * not cost the first delay for every one. */
static void learn_delay(ServerLog *log, Duration waited, bool has_come) {
    pthread_mutex_lock(&log->lock);
    Duration ample = 3 * waited;
    if (has_come && (!log->has_measured || ample > log->delay))
        log->delay = ample;
    else
        log->delay -= log->delay / (log->has_measured ? 16 : 4);
    log->has_measured |= has_come;
    log->is_late |= has_come && waited > 0;
    Duration shortest = log->has_measured ? SHORTEST_DELAY : FIRST_DELAY / 2;
    log->delay = log->delay < shortest        ? shortest
                 : log->delay > LONGEST_DELAY ? LONGEST_DELAY
                                              : log->delay;
    pthread_mutex_unlock(&log->lock);
}

Traces server_log_traces(Arena *arena, ServerLog *log, LogMark since, Duration patience) {
    Duration started = clock_monotonic(), waited = 0;
    Traces traces = {0};
    bool is_growing = collect(arena, log, since, &traces);
    while (traces.count == 0 && waited < patience && interrupt_sleep(MILLISECOND, 0)) {
        is_growing = collect(arena, log, since, &traces);
        waited = clock_monotonic() - started;
    }
    if (patience > 0)
        learn_delay(log, waited, traces.count > 0);
    while (is_growing && clock_monotonic() - started < waited + LONGEST_TRACE_TIME &&
           interrupt_sleep(QUIET_TIME, 0)) {
        traces.count = 0;
        is_growing = collect(arena, log, since, &traces);
    }
    return traces;
}

Duration server_log_delay(ServerLog *log) {
    pthread_mutex_lock(&log->lock);
    Duration delay = log->delay;
    pthread_mutex_unlock(&log->lock);
    return delay;
}

bool server_log_is_late(ServerLog *log) {
    return atomic_load(&log->is_late);
}

bool server_log_is_silent(ServerLog *log) {
    return server_log_mark(log) == 0;
}
