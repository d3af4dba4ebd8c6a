/* bundle.h: .aar and .aab files, which are zips of a run's and of a batch's directory.
 *
 * A bundle may come from anywhere, so unpacking refuses links, paths that leave the directory,
 * more than 10,000 entries and more than 500 MB. */
#ifndef AAT_REPORT_ARCHIVE_BUNDLE_H
#define AAT_REPORT_ARCHIVE_BUNDLE_H

#include "report/archive/locate.h"

bool bundle_has_extension(const char *path);

/* ".aar" or ".aab". */
const char *bundle_extension(const Archive *archive);

bool bundle_export(Arena *arena, const Archive *archive, const char *path, Error *error);

/* Unpacks into a new directory of `root`, and describes it in `archive`. A NULL `name` is made from
 * the file's. On failure nothing is left behind. */
bool bundle_import(Arena *arena, const char *path, const char *root, const char *name,
                   Archive *archive, Error *error);

/* The directory is removed when `arena` ends. NULL on failure. */
const char *bundle_unpack_temporary(Arena *arena, const char *path, Error *error);

#endif
