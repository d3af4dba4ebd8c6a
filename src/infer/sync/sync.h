/* sync.h: works out how a project must change to agree with a newer spec, and keeps its user's
 * edits. It reads files, and writes none. */
#ifndef AAT_INFER_SYNC_SYNC_H
#define AAT_INFER_SYNC_SYNC_H

#include "infer/project/generate.h"
#include "infer/sync/change.h"
#include "project/edited_file.h"
#include "project/project.h"

typedef struct {
    const char *spec;       /* its path; NULL for the project's own */
    OperationFilter filter; /* of the operations that get a node; if empty, the new ones do */
    bool adds_no_nodes;
    NameList proto_paths;
    const RemoteFetcher *remote; /* or NULL */
} SyncOptions;

typedef struct {
    const char *spec; /* the path that was read */
    Changes changes;
    EditedFiles files;
} SyncResult;

/* False if a file cannot be read, or the project would no longer load. */
bool sync_project(Project *project, const SyncOptions *options, SyncResult *result, Error *error);

#endif
