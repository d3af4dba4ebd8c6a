/* generate.h: turns OpenAPI operations into the documents of a project: a node and a template for
 * each. No I/O. The documents are what yaml_encode writes and project_decode reads; they live in
 * `arena`, may share parts with the spec, and may be changed by the caller. */
#ifndef AAT_INFER_PROJECT_GENERATE_H
#define AAT_INFER_PROJECT_GENERATE_H

#include "operation/operation.h"

typedef struct {
    const OpenApiOperation *operation;
    Value *node; /* its name and its adapter are the entry's `name` */
    Value *template;
    const Operation *tree; /* flat; its `values` are in the order of the node's `inputs` */
} GeneratedNode;

typedef LIST(GeneratedNode) GeneratedNodes;

/* The operation must have no defect. Adds a warning for what a template cannot express. */
GeneratedNode generate_node(Arena *arena, const OpenApiOperation *declared, Error *error);

/* An operation that matches either list is kept; all are if both are empty. */
typedef struct {
    NameList operations; /* operationIds or node names */
    NameList paths;      /* prefixes, in whole segments */
} OperationFilter;

/* A flag for each of the spec's entries. Adds an error for what matches nothing. */
const bool *generate_choose(Arena *arena, const OpenApi *spec, const OperationFilter *filter,
                            Error *error);

/* The chosen operations, sorted by name, less the disabled ones. Fails if an entry of the filter
 * matches nothing, or two operationIds differ only in case. */
bool generate_nodes(Arena *arena, const OpenApi *spec, const OperationFilter *filter,
                    GeneratedNodes *nodes, Error *error);

/* `spec_path` is written as the graph's `oas`. */
Value *generate_graph(Arena *arena, const OpenApi *spec, const char *spec_path,
                      const GeneratedNodes *nodes);

#endif
