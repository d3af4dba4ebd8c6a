#include "project/docs/dependencies.h"

static void add_dependency(Arena *arena, NodeDependencies *list, const Node *node,
                           const Node *earlier, const char *reason) {
    if (!earlier || earlier == node)
        return;
    size_t at = 0;
    while (at < list->count && list->items[at].node != earlier)
        at++;
    if (at == list->count)
        LIST_PUSH(arena, list, (NodeDependency){earlier});
    names_add_unique(arena, &list->items[at].reasons, reason);
}

static NodeDependencies dependencies_of(Arena *arena, const Graph *graph, const Node *node) {
    NodeDependencies list = {0};
    LIST_EACH (const Input, input, &node->inputs)
        add_dependency(arena, &list, node, graph_node(graph, input->default_value.from.step),
                       input->name);
    LIST_EACH (const char *const, token, &node->requires)
        add_dependency(arena, &list, node, graph_preferred_satisfier(graph, *token), *token);
    return list;
}

typedef struct {
    const Node *node;
    size_t next; /* of its dependencies */
} OpenNode;

GraphDependencies graph_dependencies(Arena *arena, const Graph *graph) {
    GraphDependencies result = {ARENA_ARRAY(arena, NodeDependencies, graph->nodes.count)};
    LIST_EACH (Node *const, node, &graph->nodes)
        result.of[(*node)->index] = dependencies_of(arena, graph, *node);

    bool *seen = ARENA_ARRAY(arena, bool, graph->nodes.count);
    LIST(OpenNode) stack = {0};
    LIST_EACH (Node *const, root, &graph->nodes) {
        if (!seen[(*root)->index])
            LIST_PUSH(arena, &stack, (OpenNode){*root});
        while (stack.count > 0) {
            OpenNode *visit = &stack.items[stack.count - 1];
            const NodeDependencies *earlier = &result.of[visit->node->index];
            seen[visit->node->index] = true;
            if (visit->next == earlier->count) {
                LIST_PUSH(arena, &result.order, visit->node);
                stack.count--;
                continue;
            }
            const Node *next = earlier->items[visit->next++].node;
            if (!seen[next->index])
                LIST_PUSH(arena, &stack, (OpenNode){next});
        }
    }
    return result;
}
