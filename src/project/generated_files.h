/* generated_files.h: puts a generated graph and its templates on disk, among what is there. */
#ifndef AAT_PROJECT_GENERATED_FILES_H
#define AAT_PROJECT_GENERATED_FILES_H

#include "data/value.h"

typedef struct {
    const Value *graph;
    const Value *templates; /* by the name of their node */
    const char *graph_path; /* NULL writes no graph, */
    const char *directory;  /* and no templates */
    bool may_update;        /* else a file that exists is an error */
} GeneratedFiles;

/* A file that exists is merged (see regenerate.h) and edited in place. If any of its lines would be
 * lost, a copy is kept beside it first, and the copy's path is added to `backups`. Nothing is
 * written unless every file can be read. */
bool generated_files_write(Arena *arena, const GeneratedFiles *files, NameList *backups,
                           Error *error);

#endif
