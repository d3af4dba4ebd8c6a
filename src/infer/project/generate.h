/* generate.h: turns OpenAPI operations into the documents of a project: a node and a template for
 * each. No I/O. The documents are what yaml_encode writes and project_decode reads; they live in
 * `arena`, may share parts with the spec, and may be changed by the caller. */
#ifndef AAT_INFER_PROJECT_GENERATE_H
#define AAT_INFER_PROJECT_GENERATE_H

#include "openapi/openapi.h"

/* An input of a generated node, and the part of the request that it fills. */
typedef struct {
    const char *name;                  /* a block key, unique in its node */
    const OpenApiParameter *parameter; /* NULL in the body */
    String member;         /* the property of the body or parameter; no bytes for the whole of it */
    const Schema *schema;  /* NULL for anything */
    const Value *examples; /* the parameter's or body's own: an array, or NULL */
    bool required;
    bool is_text;  /* a template cannot write this value in its style, so it takes finished text */
    bool is_loose; /* `schema` is only one of several that the body's alternatives give it */
} GeneratedInput;

typedef LIST(GeneratedInput) GeneratedInputs;

typedef struct {
    const OpenApiOperation *operation;
    Value *node; /* its name and its adapter are the entry's `name` */
    Value *template;
    GeneratedInputs inputs; /* in the order of the node's `inputs` */
} GeneratedNode;

typedef LIST(GeneratedNode) GeneratedNodes;

/* The operation must have no defect. Adds a warning for what a template cannot express. */
GeneratedNode generate_node(Arena *arena, const OpenApi *spec, const OpenApiOperation *operation,
                            Error *error);

/* An operation that matches either list is kept; all are if both are empty. */
typedef struct {
    NameList operations; /* operationIds or node names */
    NameList paths;      /* prefixes, in whole segments */
} OperationFilter;

/* The chosen operations, sorted by name, less the disabled ones. Fails if an entry of the filter
 * matches nothing, or two operationIds differ only in case. */
bool generate_nodes(Arena *arena, const OpenApi *spec, const OperationFilter *filter,
                    GeneratedNodes *nodes, Error *error);

/* `spec_path` is written as the graph's `oas`. */
Value *generate_graph(Arena *arena, const OpenApi *spec, const char *spec_path,
                      const GeneratedNodes *nodes);

#endif
