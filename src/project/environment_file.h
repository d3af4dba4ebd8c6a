/* environment_file.h: an environment file with its includes, before one environment is chosen. */
#ifndef AAT_PROJECT_ENVIRONMENT_FILE_H
#define AAT_PROJECT_ENVIRONMENT_FILE_H

#include "project/environment.h"

/* The name of the one environment of a config file that gives none. */
#define UNNAMED_ENVIRONMENT "test"

typedef struct {
    const char *path, *directory;
    Environment *single; /* the only environment of a file in the single form; else NULL */
    const Value *shared;
    Map blocks;    /* name to Value, abstract ones too */
    Map variables; /* the names that any block declares or mentions */
} EnvironmentFile;

/* Checks the keys and shapes of every block. NULL if it has errors. */
const EnvironmentFile *environment_file_load(Arena *arena, const char *path, Error *error);

/* The same for a document that is in memory. */
const EnvironmentFile *environment_file_decode(Arena *arena, const Value *document,
                                               const char *path, Error *error);

bool environment_document_holds_several(const Value *document);

/* The names that can be selected, sorted. Empty for the single form. */
NameList environment_file_names(Arena *arena, const EnvironmentFile *file);

/* Fails, listing those names, unless `name` is one of them. */
bool environment_file_check_name(const EnvironmentFile *file, const char *name, Location location,
                                 Error *error);

/* Reads --var flags into a Map of `const char *`. Fails on one that is not KEY=VALUE or that the
 * file has no use for. */
bool environment_file_variables(Arena *arena, const EnvironmentFile *file, const NameList *flags,
                                Map *variables, Error *error);

/* Merges and checks one of several environments. `name` must be selectable. */
Environment *environment_file_resolve(Arena *arena, const EnvironmentFile *file, const char *name,
                                      const Map *variables, Error *error);

/* Its two steps before decoding: the block with its parents merged, and that with its variables
 * filled in. `secret_vars`, which may be NULL, gets those that were read as secrets. */
const Value *environment_file_merged(Arena *arena, const EnvironmentFile *file, const char *name,
                                     Error *error);
const Value *environment_fill(Arena *arena, const Value *block, const Map *variables,
                              SecretReferences *secret_vars, Error *error);

#endif
