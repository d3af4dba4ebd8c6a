#include "report/stream/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

static char *name_pattern(Arena *arena) {
    const char *directory = getenv("TMPDIR");
    return (char *)text_format(arena, "%s/aat-XXXXXX",
                               directory && *directory ? directory : "/tmp");
}

int temporary_file(Arena *arena) {
    char *path = name_pattern(arena);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

static void remove_tree(void *path) {
    Error ignored = {.arena = arena_create()};
    path_remove(path, &ignored);
    arena_destroy(ignored.arena);
}

const char *temporary_directory(Arena *arena, Error *error) {
    char *path = name_pattern(arena);
    if (!mkdtemp(path)) {
        error_fail(error, "cannot make a temporary directory in %s: %s",
                   path_directory(arena, path), strerror(errno));
        return NULL;
    }
    arena_defer(arena, remove_tree, path);
    return path;
}
