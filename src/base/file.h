/* file.h: paths and whole files. Errors name the path and the system's reason. */
#ifndef AAT_BASE_FILE_H
#define AAT_BASE_FILE_H

#include "base/error.h"

#define MEGABYTE ((size_t)1024 * 1024)

/* `path` if it is absolute, else `directory/path`; tidied as by path_clean. */
const char *path_join(Arena *arena, const char *directory, const char *path);

/* Drops `.`, doubled and trailing slashes, without touching the disk. Keeps `..`, whose meaning
 * depends on links. */
const char *path_clean(Arena *arena, const char *path);

/* "." for a bare name. */
const char *path_directory(Arena *arena, const char *path);

/* Both point into `path`. The extension includes its dot, and is "" if there is none. */
const char *path_base(const char *path);
const char *path_extension(const char *path);

const char *path_without_extension(Arena *arena, const char *path);

/* Whether its extension is one of those, in any case: ".yaml .yml". */
bool path_has_extension(const char *path, const char *extensions);

/* Whether the name ends in .yaml or .yml, in any case. */
bool path_is_yaml(const char *path);

/* From the root, with links and `..` resolved as far as the path exists. */
const char *path_absolute(Arena *arena, const char *path);

/* The way from `directory` to `path`. */
const char *path_relative(Arena *arena, const char *directory, const char *path);

/* Whether `path` is `directory` or under it, once links are resolved. It need not exist. */
bool path_is_inside(Arena *arena, const char *directory, const char *path);

bool path_exists(const char *path);
bool path_is_directory(const char *path);

/* Reads at most `limit` bytes; a larger file is an error. A NUL follows the contents. */
bool file_read(Arena *arena, const char *path, size_t limit, String *contents, Error *error);

/* Reads a text file as people save them: see source_create. NULL on failure. */
const Source *source_read(Arena *arena, const char *path, size_t limit, Error *error);

/* Drops a byte-order mark and converts UTF-16 that has one. May borrow `text`. */
const Source *source_create(Arena *arena, const char *name, String text);

/* Writes through a temporary file and a rename, so a reader sees all or nothing. Creates missing
 * directories. `mode` is as for open(2). */
bool file_write(const char *path, String contents, unsigned mode, Error *error);

/* Creates the missing parents too. */
bool directory_create(const char *path, Error *error);

/* The names directly inside, sorted, without `.` and `..`. */
bool directory_list(Arena *arena, const char *path, NameList *names, Error *error);

/* Removes a file or a whole tree. Follows no link. */
bool path_remove(const char *path, Error *error);

#endif
