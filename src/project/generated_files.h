/* generated_files.h: fits a generated graph and its templates in among the files that are there. */
#ifndef AAT_PROJECT_GENERATED_FILES_H
#define AAT_PROJECT_GENERATED_FILES_H

#include "project/edited_file.h"

typedef struct {
    const Value *graph;
    const Value *templates; /* by the name of their node */
    const char *graph_path; /* NULL writes no graph, */
    const char *directory;  /* and no templates */
    bool may_update;        /* else a file that exists is an error */
} GeneratedFiles;

/* Adds what there is to write. A file that exists is merged: see regenerate.h. */
bool generated_files_prepare(Arena *arena, const GeneratedFiles *generated, EditedFiles *files,
                             Error *error);

/* Where a node's template goes, unless it has one already. */
const char *generated_template_path(Arena *arena, const char *directory, String node);

#endif
