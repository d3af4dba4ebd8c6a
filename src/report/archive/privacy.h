/* privacy.h: archives hold all that the API answered, so only their owner may read them. */
#ifndef AAT_REPORT_ARCHIVE_PRIVACY_H
#define AAT_REPORT_ARCHIVE_PRIVACY_H

#include "base/error.h"

#define PRIVATE_FILE 0600
#define PRIVATE_DIRECTORY 0700

/* As directory_create, but those that it has to make are private. */
bool private_directory_create(const char *path, Error *error);

/* Takes away what the group and others may do with `path` and all under it. Follows no link. */
void path_make_private(const char *path);

#endif
