/* project_flows.h: takes from a project's plans and drafts what each step would send, so that the
 * search starts from there. Nothing is sent. */
#ifndef AAT_INFER_GIVEN_PROJECT_FLOWS_H
#define AAT_INFER_GIVEN_PROJECT_FLOWS_H

#include "infer/reach/given.h"
#include "operation/catalog.h"
#include "project/project.h"

/* The operation that a node is linked to; or NULL. */
const Operation *project_operation(const Catalog *catalog, const Node *node);

/* Adds a precedent for each different step whose node is linked to an operation, and binds in
 * `given` the IDs that a plan spells out in a path. Fails if a plan does not load. */
bool project_flows_take(Arena *arena, const Project *project, const Catalog *catalog,
                        Precedents *precedents, GivenValues *given, Error *error);

#endif
