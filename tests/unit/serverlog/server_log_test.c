#include "serverlog/server_log.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unit.h"

static void remove_folder(void *folder) {
    Arena *arena = arena_create();
    path_remove(folder, &(Error){.arena = arena});
    arena_destroy(arena);
}

static const char *new_path(Arena *arena) {
    char *folder =
        mkdtemp(arena_duplicate(arena, "/tmp/aat-log-XXXXXX", sizeof "/tmp/aat-log-XXXXXX"));
    arena_defer(arena, remove_folder, folder);
    return path_join(arena, folder, "server.log");
}

static void put(const char *path, const char *mode, const char *padding, int line) {
    FILE *file = fopen(path, mode);
    fprintf(file, "%s\nError: no\n    at f (/app/a.js:%d:1)\n", padding, line);
    fclose(file);
}

static ServerLog *follow(Arena *arena, const char *path, Error *error) {
    return server_log_open(arena, &(NameList){.items = &path, .count = 1}, error);
}

/* The line of the one trace since the mark, which then moves on. */
static uint32_t next_line(Arena *arena, ServerLog *log, LogMark *mark) {
    Traces traces = server_log_traces(arena, log, *mark, 0);
    *mark = server_log_mark(log);
    assert_true(traces.count <= 1);
    return traces.count > 0 ? traces.items[0].site.line : 0;
}

TEST(a_file_is_read_from_its_end_and_through_rotation) {
    const char *path = new_path(arena);
    put(path, "w", "before the run", 1);
    ServerLog *log = follow(arena, path, &(Error){.arena = arena});
    LogMark mark = 0;
    assert_int_equal(next_line(arena, log, &mark), 0);
    assert_true(server_log_is_silent(log));
    put(path, "a", "", 2);
    assert_int_equal(next_line(arena, log, &mark), 2);
    assert_int_equal(next_line(arena, log, &mark), 0);
    put(path, "w", "", 3);
    assert_int_equal(next_line(arena, log, &mark), 3);
    rename(path, text_format(arena, "%s.1", path));
    put(path, "w", "in a new file that is longer", 4);
    assert_int_equal(next_line(arena, log, &mark), 4);
}

TEST(a_pipe_holds_up_neither_side_and_may_have_several_writers) {
    const char *path = new_path(arena);
    assert_int_equal(mkfifo(path, 0600), 0);
    ServerLog *log = follow(arena, path, &(Error){.arena = arena});
    LogMark mark = 0;
    assert_int_equal(next_line(arena, log, &mark), 0);
    put(path, "w", string_repeat(arena, STRING("more than a pipe holds\n"), 10000).bytes, 5);
    assert_int_equal(next_line(arena, log, &mark), 5);
    put(path, "w", "", 6);
    assert_int_equal(next_line(arena, log, &mark), 6);
}

TEST(what_is_no_log_is_refused) {
    Error error = {.arena = arena};
    const char *path = new_path(arena);
    assert_null(follow(arena, path, &error));
    assert_null(follow(arena, path_directory(arena, path), &error));
    assert_text_contains(error_message(arena, &error), "No such file");
    assert_text_contains(error_message(arena, &error), "neither a file nor a pipe");
}

RUN_TESTS(CASE(a_file_is_read_from_its_end_and_through_rotation),
          CASE(a_pipe_holds_up_neither_side_and_may_have_several_writers),
          CASE(what_is_no_log_is_refused))
