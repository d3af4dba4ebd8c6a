/* openapi_check.h: whether a project's nodes and templates agree with their OpenAPI operations. */
#ifndef AAT_PROJECT_OPENAPI_CHECK_H
#define AAT_PROJECT_OPENAPI_CHECK_H

#include "project/project.h"

/* Loads the documents and links the nodes; templates should be linked already, if there are any.
 * Errors: a document does not load, or a node's `oas` has no document or names no operation of it.
 * Warnings: flaws in the operations used, an input that the operation lacks, a required field that
 * nothing supplies, and an output that the response lacks. `remote` may be NULL. */
void project_check_openapi(Project *project, const RemoteFetcher *remote, Error *error);

#endif
