#include "base/privacy.h"

#include <ftw.h>
#include <sys/stat.h>

#include "base/file.h"

#define OPEN_DIRECTORIES 16

bool private_directory_create(const char *path, Error *error) {
    if (path_exists(path))
        return directory_create(path, error);
    const char *parent = path_directory(error->arena, path);
    if (!text_equal(parent, path) && !path_exists(parent) &&
        !private_directory_create(parent, error))
        return false;
    /* The second call accepts a directory that another run has just made, or says what is wrong. */
    return mkdir(path, PRIVATE_DIRECTORY) == 0 || directory_create(path, error);
}

static int make_private(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)kind, (void)walk;
    if (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode))
        chmod(path, status->st_mode & S_IRWXU);
    return 0;
}

void path_make_private(const char *path) {
    nftw(path, make_private, OPEN_DIRECTORIES, FTW_PHYS);
}
