#include "report/archive/running.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "report/archive/journal.h"

static void close_descriptor(void *resource) {
    close(*(int *)resource);
}

/* An open file description's lock, unlike flock's, can be asked about without being taken; and
 * unlike a process's, it outlives the closing of other descriptors. */
void archive_mark_running(Arena *arena, const char *directory) {
    int descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    arena_defer(arena, close_descriptor, arena_duplicate(arena, &descriptor, sizeof descriptor));
}

bool archive_is_running(const Archive *archive) {
    bool has_ended = archive->is_batch ? path_exists(archive->file)
                                       : !text_equal(path_base(archive->file), JOURNAL_FILE);
    int descriptor = has_ended ? -1 : open(archive->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK};
    bool is_held = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return is_held;
}
