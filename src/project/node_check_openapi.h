/* node_check_openapi.h: whether a node and its template agree with their OpenAPI operation. */
#ifndef AAT_PROJECT_NODE_CHECK_OPENAPI_H
#define AAT_PROJECT_NODE_CHECK_OPENAPI_H

#include "project/graph.h"

/* Warns of an input that the operation lacks, a required field that nothing supplies, and an output
 * that the response lacks. Without a template, inputs and outputs are matched by their names.
 * Passes over a node that is not linked, or whose operation is disabled. */
void node_check_openapi(const Node *node, Error *error);

#endif
