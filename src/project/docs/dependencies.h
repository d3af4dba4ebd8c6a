/* dependencies.h: which nodes each node follows, by its defaults and its ordering tokens. */
#ifndef AAT_PROJECT_DOCS_DEPENDENCIES_H
#define AAT_PROJECT_DOCS_DEPENDENCIES_H

#include "project/graph.h"

typedef struct {
    const Node *node;
    NameList reasons; /* the inputs that it feeds and the tokens that it satisfies */
} NodeDependency;

typedef LIST(NodeDependency) NodeDependencies;
typedef LIST(const Node *) NodeList;

typedef struct {
    NodeDependencies *of; /* by node index */
    NodeList order;       /* each node after its dependencies, cycles apart; else as written */
} GraphDependencies;

GraphDependencies graph_dependencies(Arena *arena, const Graph *graph);

#endif
