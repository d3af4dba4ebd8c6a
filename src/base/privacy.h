/* privacy.h: files that only their owner may read, as is all that a run stores. */
#ifndef AAT_BASE_PRIVACY_H
#define AAT_BASE_PRIVACY_H

#include "base/error.h"

#define PRIVATE_FILE 0600
#define PRIVATE_DIRECTORY 0700

/* As directory_create, but those that it has to make are private. */
bool private_directory_create(const char *path, Error *error);

/* Takes away what the group and others may do with `path` and all under it. Follows no link. */
void path_make_private(const char *path);

#endif
