/* locate.h: finds stored runs and batches. */
#ifndef AAT_REPORT_ARCHIVE_LOCATE_H
#define AAT_REPORT_ARCHIVE_LOCATE_H

#include "data/value.h"

#define ARCHIVE_FILE "archive.json"
#define SUMMARY_FILE "summary.json"
#define BATCH_FILE "batch.json"
#define ARCHIVE_VERSION "1.0.0"

typedef struct {
    bool is_batch;
    const char *name;       /* its directory's, which is the ID unless it was renamed */
    const char *batch_name; /* of the batch that holds this run, or NULL */
    const char *directory;
    const char *file;       /* archive.json, attempt-NN.json, journal.jsonl or batch.json */
    const char *shown_path; /* `file`, or the .aar or .aab that it came out of */
} Archive;

typedef LIST(Archive) Archives;

/* Resolves a name within `root`, the archive directory, and never leaves it: `latest`, a run ID
 * (runs in batches count), a batch ID, a saved name, <batch>/<run> or <batch>/<plan name>.
 * The error for an unknown one lists what exists. */
bool archive_find(Arena *arena, const char *root, const char *name, Archive *archive, Error *error);

/* Opens a run or batch directory, its JSON file, or an .aar or .aab. The last two are unpacked to
 * a temporary directory that lasts as long as `arena`. */
bool archive_open_path(Arena *arena, const char *path, Archive *archive, Error *error);

/* What a user typed: a name as for archive_find, else a path. */
bool archive_resolve(Arena *arena, const char *root, const char *reference, Archive *archive,
                     Error *error);

/* The run or batch in the subdirectory `name`. False if there is none, or if a link leads out of
 * `directory`. */
bool archive_open_child(Arena *arena, const char *directory, const char *name, Archive *archive);

/* The runs and batches directly in `directory`, newest first; none if it does not exist. */
Archives archive_list(Arena *arena, const char *directory);

/* Every run in `root` and in its batches, newest first. */
Archives archive_list_runs(Arena *arena, const char *root);

/* Appends the archive that `directory` is, or else every archive, .aar and .aab under it, in the
 * order of their paths. Follows no link. */
bool archive_collect(Arena *arena, const char *directory, Archives *archives, Error *error);

/* A new ID such as run-20270304-091500-3fa9c2d1, for the prefix "run" or "batch". */
const char *archive_new_id(Arena *arena, const char *prefix);

/* Whether it starts with run- or batch-; any other name is a saved one. */
bool archive_name_is_id_like(const char *name);

/* The local time in such an ID, in seconds since the epoch. False if `name` is not one. */
bool archive_id_time(const char *name, int64_t *unix_seconds);

#endif
