/* save.h: writes an inferred project to a directory. */
#ifndef AAT_INFER_PROJECT_SAVE_H
#define AAT_INFER_PROJECT_SAVE_H

#include "infer/access.h"
#include "infer/project/blueprint.h"
#include "infer/project/lifecycle.h"

typedef struct {
    Blueprint *blueprint;
    const Lifecycles *lifecycles; /* the refused ones go to drafts/, which no batch runs */
    const Access *access;
    const Secrets *secrets; /* which no file may hold */
    String spec_text;

    /* What `aat fuzz --manifest` must go on leaving out. */
    NameList excluded;
    bool is_read_only;
} InferredProject;

/* Whether a spec's document is one of several files, so that a copy of it alone is of no use. */
bool spec_refers_to_files(const Value *value);

/* Fails if the directory holds anything, since a user may have edited what is there. */
bool save_check_directory(const char *directory, Error *error);

/* A config file that says all of how to get in and what to exclude becomes the project's
 * environment file. Adds to `variables` those that must hold credentials when the project runs. */
bool save_project(const InferredProject *project, const char *directory, NameList *variables,
                  Error *error);

#endif
