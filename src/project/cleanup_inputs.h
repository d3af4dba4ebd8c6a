/* cleanup_inputs.h: where a cleanup step gets an input that no step's output gives it. A run and
 * `aat validate` both ask here, so that they agree. */
#ifndef AAT_PROJECT_CLEANUP_INPUTS_H
#define AAT_PROJECT_CLEANUP_INPUTS_H

#include "project/graph.h"

/* Whether the input then takes its default. It does only if the request cannot be built without
 * it, and the default reads no step. It never stands in for an output of a node that this one
 * cleans up after: that is the ID of what was made, and a default would name something else. */
bool cleanup_takes_default(const Graph *graph, const Node *node, const Input *input);

/* Warns of each input of the node's cleanup that is needed, and that nothing can give. */
void cleanup_check_inputs(const Graph *graph, const Node *node, Error *error);

#endif
