/* workspace.h: the project that an MCP server offers, loaded once. */
#ifndef AAT_MCP_WORKSPACE_H
#define AAT_MCP_WORKSPACE_H

#include "project/project.h"
#include "report/redactor.h"

typedef struct {
    Project *project; /* its `environment` is NULL if none could be chosen */
    EnvironmentFlags environment_flags;
    Error environment_problems; /* why there is none */
    Error spec_problems;        /* of the OpenAPI documents that nodes name */
    bool has_spec;              /* some OpenAPI document loaded */
    Redactor *redactor;         /* knows the environment's secrets */
} Workspace;

/* Needs a manifest, a graph and templates; and an environment only if `flags` ask for one. What
 * else fails to load is a warning in `error`. Overlays never apply. For `allowed_variables` see
 * variables.h. NULL on failure. */
Workspace *workspace_load(Arena *arena, const PathFlags *paths, const EnvironmentFlags *flags,
                          const NameList *allowed_variables, Error *error);

#endif
