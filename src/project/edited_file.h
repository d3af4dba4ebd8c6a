/* edited_file.h: changes files that a person keeps, and loses none of their lines. */
#ifndef AAT_PROJECT_EDITED_FILE_H
#define AAT_PROJECT_EDITED_FILE_H

#include "data/value.h"

typedef struct {
    const char *path;
    const Source *source; /* NULL for a new file */
    const Value *old;     /* NULL unless it holds a mapping */
    String contents;      /* to be written */
    bool is_ours;         /* no person edits it, so it needs no copy */
} EditedFile;

typedef LIST(EditedFile) EditedFiles;

/* Reads a YAML file, if there is one. */
EditedFile edited_file_open(Arena *arena, const char *path, Error *error);

/* The file with contents that read as `document`; see yaml_update. */
EditedFile edited_file_with(Arena *arena, EditedFile file, const Value *document);

bool edited_file_differs(const EditedFile *file);

/* Writes those that differ. If any line of one would be lost, a copy is kept beside it first, and
 * the copy's path is added to `backups`. */
bool edited_files_write(Arena *arena, const EditedFiles *files, NameList *backups, Error *error);

#endif
