/* node_check.h: whether a node and its template agree. Each check adds located problems that name
 * the node, and all but the first pass over a node that has no template. */
#ifndef AAT_PROJECT_NODE_CHECK_H
#define AAT_PROJECT_NODE_CHECK_H

#include "project/graph.h"

/* A template has the node's adapter. `templates` serves the hint, and may be NULL. */
void node_check_adapter(const Node *node, const Map *templates, Error *error);

/* Extract rules and outputs match. */
void node_check_outputs(const Node *node, Error *error);

/* Placeholders name inputs that will have a value. */
void node_check_placeholders(const Node *node, Error *error);

/* A node with `proto` has a template for that method. */
void node_check_protocol(const Node *node, Error *error);

/* A gRPC template's method, message and extract paths fit its descriptors. */
void node_check_proto_types(const Node *node, Error *error);

#endif
