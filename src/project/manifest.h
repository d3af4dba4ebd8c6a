/* manifest.h: aat-project.yaml, which says where a project's files are, and how it is found. */
#ifndef AAT_PROJECT_MANIFEST_H
#define AAT_PROJECT_MANIFEST_H

#include "project/decode.h"

#define MANIFEST_FILE_NAME "aat-project.yaml"

/* Paths are ready to open, and NULL if unset. */
typedef struct {
    const char *path;      /* NULL if there is no manifest, only flags */
    const char *directory; /* the manifest's, else "." */
    const char *name, *description;
    NameList tags;
    const char *graph, *templates, *environment, *domain, *workflows, *layers, *docs, *archives;
    const char *default_environment; /* NULL when a flag names another environment file */
    NameList plans, oas;
    NameList proto;       /* files, or the one word "reflection" */
    NameList proto_paths; /* where the imports of .proto files are looked up */
    const Value *document;
} Manifest;

/* The flags that choose a manifest or replace its entries; each NULL if not given. */
typedef struct {
    const char *manifest, *graph, *templates, *environment, *domain, *archives;
} PathFlags;

/* Finds the manifest (the flag, the working directory and its ancestors, AAT_PROJECT, the user's
 * configuration), loads it and applies the flags. Finding none is no error: `path` is then NULL.
 * When a manifest is found but does not load, `path` names it. */
bool manifest_find(Arena *arena, const PathFlags *flags, Manifest *manifest, Error *error);

bool manifest_decode(Arena *arena, const Value *document, const char *directory, Manifest *manifest,
                     Error *error);

/* `archives`, else _output/runs. */
const char *manifest_archive_directory(const Manifest *manifest);

/* Adds the error for a command that needs the entry `key`, which `flag` (or NULL) also gives, and
 * has neither. Returns false. */
bool manifest_lacks(const Manifest *manifest, const char *key, const char *flag, Error *error);

/* Fails if `path`, the value of the entry `key` or of the flag that replaces it, is set and does
 * not exist. */
bool manifest_check_path(const Manifest *manifest, const char *key, const char *path, Error *error);

/* The same for the graph, the templates, the domain and, if it is needed, the environment. */
bool manifest_check_paths(const Manifest *manifest, bool with_environment, Error *error);

/* Where the entry `key` is written, or else the manifest itself. */
Location manifest_entry_location(const Manifest *manifest, const char *key);

/* Looks in the working directory, then in each ancestor, for a file with one of `names` (a
 * NULL-ended list, best first). The path is relative to the working directory; NULL if none. */
const char *find_in_ancestors(Arena *arena, const char *const *names);

Decode decode_descriptors; /* NameList: a path, a list of them, or the word "reflection" */

#endif
