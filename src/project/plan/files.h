/* files.h: finds plan files in a project's plan directories. One that does not exist is empty. */
#ifndef AAT_PROJECT_PLAN_FILES_H
#define AAT_PROJECT_PLAN_FILES_H

#include "base/error.h"

typedef struct {
    const char *path; /* ready to open */
    const char *name; /* the path within its plan directory, without extension */
} PlanFile;

typedef LIST(PlanFile) PlanFiles;

/* Appends every YAML file in `directories` and below them: directory by directory, each sorted by
 * name, and a file that two of them hold only once. Hidden files and folders are left out. */
bool plan_files_list(Arena *arena, const NameList *directories, PlanFiles *files, Error *error);

/* The plans of a batch. `filter` is NULL for all; or the name of one plan or one subdirectory; or
 * an absolute path, which is a plan directory of its own. Finding none is an error. */
bool plan_files_select(Arena *arena, const NameList *directories, const char *filter,
                       PlanFiles *files, Error *error);

/* The path of the plan `name`, whose extension is optional, in the first directory that has it.
 * NULL, with a hint in `error`, if none has. */
const char *plan_file_lookup(Arena *arena, const NameList *directories, const char *name,
                             Error *error);

/* `argument` itself if it is a file, else what plan_file_lookup finds. */
const char *plan_file_find(Arena *arena, const NameList *directories, const char *argument,
                           Error *error);

#endif
