/* Checks the `requires` and `satisfies` tokens.
 *
 * Cycles are found by placing nodes in order until none can be. Nodes wait on tokens, not on each
 * other, since a token with many nodes on both sides would stand for the square of that many
 * edges. */
#include "project/graph_parts.h"

typedef struct {
    const Node *node;
    size_t own; /* 1 if the node satisfies the token itself, and so waits only for the others */
} Waiter;

typedef struct {
    size_t unplaced; /* satisfiers */
    LIST(Waiter) waiters;
    const Node *last_placed;
    bool reported;
} Token;

typedef struct {
    Arena *arena;
    const Graph *graph;
    Map tokens;
    size_t *waits; /* by node: how many of its requirements are still open */
    LIST(const Node *) placed;
} Ordering;

static void check_satisfiers(const Graph *graph, const Node *node, const char *name, Token *token,
                             Error *error) {
    Arena *arena = error->arena;
    if (!token) {
        error_set(error, node->location, "node %s requires %s, which no node satisfies",
                  text_quote(arena, node->name), text_quote(arena, name));
        decode_suggest_key(error, name, &graph->satisfiers);
        return;
    }
    const NameList *satisfiers = graph_satisfiers(graph, name);
    if (!token->reported && satisfiers->count > 1 &&
        !graph_preferred_satisfier(graph, name)->preferred)
        error_note(error, node->location, "several nodes satisfy %s and none is preferred: %s",
                   text_quote(arena, name),
                   text_printable(arena, names_join(arena, satisfiers, ", ")));
    token->reported = true;
}

static void add_waits(Ordering *ordering, const Node *node, Error *error) {
    Map satisfied = {0};
    LIST_EACH (const char *const, name, &node->satisfies)
        map_put_text(ordering->arena, &satisfied, *name, *name);
    LIST_EACH (const char *const, name, &node->requires) {
        Token *token = map_get_text(&ordering->tokens, *name);
        check_satisfiers(ordering->graph, node, *name, token, error);
        Waiter waiter = {node, map_get_text(&satisfied, *name) != NULL};
        if (!token || node->cycle_breaker || token->unplaced == waiter.own)
            continue;
        LIST_PUSH(ordering->arena, &token->waiters, waiter);
        ordering->waits[node->index]++;
    }
    if (ordering->waits[node->index] == 0)
        LIST_PUSH(ordering->arena, &ordering->placed, node);
}

static void release_waiters(Ordering *ordering, const Node *node) {
    LIST_EACH (const char *const, name, &node->satisfies) {
        Token *token = map_get_text(&ordering->tokens, *name);
        if (token->last_placed == node)
            continue;
        token->last_placed = node;
        if (--token->unplaced > 1)
            continue;
        LIST_EACH (const Waiter, waiter, &token->waiters)
            if (waiter->own == token->unplaced && --ordering->waits[waiter->node->index] == 0)
                LIST_PUSH(ordering->arena, &ordering->placed, waiter->node);
    }
}

/* Every node that could not be placed waits for another such node. */
static const Node *blocker_of(const Ordering *ordering, const Node *node) {
    LIST_EACH (const char *const, token, &node->requires) {
        LIST_EACH (const char *const, name, graph_satisfiers(ordering->graph, *token)) {
            const Node *other = graph_node(ordering->graph, *name);
            if (other != node && ordering->waits[other->index] > 0)
                return other;
        }
    }
    return node;
}

static void report_cycle(const Ordering *ordering, const Node *node, Error *error) {
    bool *seen = ARENA_ARRAY(ordering->arena, bool, ordering->graph->nodes.count);
    for (; !seen[node->index]; node = blocker_of(ordering, node))
        seen[node->index] = true;
    NameList cycle = {0};
    for (const Node *link = node; cycle.count == 0 || link != node;
         link = blocker_of(ordering, link))
        LIST_PUSH(ordering->arena, &cycle, text_quote(ordering->arena, link->name));
    error_set(error, node->location, "these nodes require each other in a cycle: %s -> %s",
              names_join(ordering->arena, &cycle, " -> "), cycle.items[0]);
    error_hint(error, "if that is intended, give one of them cycleBreaker: true");
}

void graph_check_ordering(const Graph *graph, Error *error) {
    Arena *arena = arena_create();
    Ordering ordering = {arena, graph, .waits = ARENA_ARRAY(arena, size_t, graph->nodes.count)};
    MAP_EACH (entry, &graph->satisfiers) {
        Token *token = ARENA_NEW(arena, Token);
        token->unplaced = ((const NameList *)entry->value)->count;
        map_put(arena, &ordering.tokens, entry->key, token);
    }
    LIST_EACH (Node *const, node, &graph->nodes)
        add_waits(&ordering, *node, error);
    for (size_t i = 0; i < ordering.placed.count; i++)
        release_waiters(&ordering, ordering.placed.items[i]);
    LIST_EACH (Node *const, node, &graph->nodes) {
        if (ordering.waits[(*node)->index] > 0) {
            report_cycle(&ordering, *node, error);
            break;
        }
    }
    arena_destroy(arena);
}
