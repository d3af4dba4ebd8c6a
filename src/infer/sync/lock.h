/* lock.h: the file beside a graph that records what the spec said when the project was last
 * generated or brought up to date. Without it, an edit cannot be told from a change in the spec. */
#ifndef AAT_INFER_SYNC_LOCK_H
#define AAT_INFER_SYNC_LOCK_H

#include "base/map.h"
#include "infer/project/generate.h"
#include "project/edited_file.h"

typedef struct {
    Map operations; /* the names of all that the spec had, with a node or not */
    Map outlines;   /* by the name of the node; see outline_of */
    Map saved;      /* a digest of each node and plan as `aat fuzz` saved it; see edits.h */
} Lock;

const char *lock_path(Arena *arena, const char *graph_path);

/* False if there is no such file, or after adding to `error`. */
bool lock_read(Arena *arena, const char *graph_path, Lock *lock, Error *error);

void lock_add_operations(Arena *arena, Lock *lock, const OpenApi *spec);

EditedFile lock_file(Arena *arena, const char *graph_path, const Lock *lock);

/* The lock that is there, with those nodes as they were just generated. */
EditedFile lock_after_generating(Arena *arena, const char *graph_path, const OpenApi *spec,
                                 const GeneratedNodes *nodes);

#endif
