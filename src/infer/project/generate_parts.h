/* generate_parts.h: the stages of generating one node. Private to generate*.c. */
#ifndef AAT_INFER_PROJECT_GENERATE_PARTS_H
#define AAT_INFER_PROJECT_GENERATE_PARTS_H

#include "infer/project/documents.h"

/* Names the inputs of a flat tree and returns the node's `inputs`. Adds a warning for what the user
 * should look at. */
const Value *generate_inputs(Arena *arena, const Operation *operation, Error *error);

/* Adds the node's outputs to a list, and the rules that extract them to a mapping. */
void generate_outputs(Arena *arena, const OpenApiOperation *operation, Value *outputs,
                      Value *rules);

#endif
