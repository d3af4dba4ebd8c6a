/* edits.h: which nodes and plans of a project are no longer as `aat fuzz` saved them. In a project
 * that it did not save, all are the user's. Comments, descriptions and plain defaults are no edits
 * here, since the search starts from a project's values anyway. */
#ifndef AAT_INFER_SYNC_EDITS_H
#define AAT_INFER_SYNC_EDITS_H

#include "project/plan/files.h"
#include "project/project.h"

typedef struct {
    Map saved; /* see Lock */
} UserEdits;

/* Appends the project's plans, and then its drafts, whose names start with `drafts/`. */
bool plans_and_drafts(Arena *arena, const Project *project, PlanFiles *files, Error *error);
bool plan_is_draft(const PlanFile *file);

/* Writes the lock file of a project that has just been saved in `directory`. */
bool edits_record(Arena *arena, const char *directory, Error *error);

UserEdits edits_read(Arena *arena, const Project *project);
bool edits_touch_node(Arena *arena, const UserEdits *edits, const Node *node);
bool edits_touch_plan(Arena *arena, const UserEdits *edits, const PlanFile *file);

#endif
