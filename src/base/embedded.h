/* embedded.h: files that the build puts into a program (cmake/Embed.cmake).
 * Declare a set as `extern const EmbeddedFile name[];`. It ends with a NULL path. */
#ifndef AAT_BASE_EMBEDDED_H
#define AAT_BASE_EMBEDDED_H

#include "base/string.h"

typedef struct {
    const char *path; /* relative to the embedded directory */
    String contents;
} EmbeddedFile;

/* NULL if the set has no such file. */
static inline const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *path) {
    for (; files->path; files++)
        if (strcmp(files->path, path) == 0)
            return files;
    return NULL;
}

#endif
