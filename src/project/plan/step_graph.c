#include "project/plan/step_graph.h"

#include "project/plan/reads.h"

StepGraph step_graph_create(Arena *arena, const Steps *steps) {
    StepGraph graph = {
        .arena = arena,
        .steps = steps->items,
        .count = steps->count,
        .needs = ARENA_ARRAY(arena, IndexList, steps->count),
        .needed_by = ARENA_ARRAY(arena, IndexList, steps->count),
        .marked = NOT_FOUND,
        .marks = ARENA_ARRAY(arena, size_t, steps->count),
    };
    for (size_t i = 0; i < steps->count; i++) {
        const Step *step = &steps->items[i];
        if (!map_get_text(&graph.by_id, step->id))
            map_put_text(arena, &graph.by_id, step->id, step);
        if (!step->node_name)
            continue;
        IndexList *on_node = map_get_text(&graph.by_node, step->node_name);
        if (!on_node) {
            on_node = ARENA_NEW(arena, IndexList);
            map_put_text(arena, &graph.by_node, step->node_name, on_node);
        }
        LIST_PUSH(arena, on_node, i);
    }
    return graph;
}

StepGraph step_graph_build(Arena *arena, const Steps *steps) {
    StepGraph graph = step_graph_create(arena, steps);
    for (size_t i = 0; i < steps->count; i++) {
        LIST_EACH (const Dependency, dependency, &steps->items[i].depends_on)
            step_graph_link(&graph, i, step_graph_find(&graph, dependency->step));
        step_graph_link_reads(&graph, i);
    }
    return graph;
}

size_t step_graph_find(const StepGraph *graph, const char *id) {
    const Step *step = map_get_text(&graph->by_id, id);
    return step ? (size_t)(step - graph->steps) : NOT_FOUND;
}

const IndexList *step_graph_on_node(const StepGraph *graph, const char *node_name) {
    static const IndexList none;
    const IndexList *on_node = map_get_text(&graph->by_node, node_name);
    return on_node ? on_node : &none;
}

void step_graph_link(StepGraph *graph, size_t step, size_t needed) {
    if (needed == NOT_FOUND || needed == step)
        return;
    LIST_PUSH(graph->arena, &graph->needs[step], needed);
    LIST_PUSH(graph->arena, &graph->needed_by[needed], step);
    if (needed > step && needed > graph->forward_reach)
        graph->forward_reach = needed;
    if (graph->marked != step)
        graph->marked = NOT_FOUND;
}

void step_graph_link_reads(StepGraph *graph, size_t step) {
    Reads reads = step_reads(graph->arena, &graph->steps[step]);
    LIST_EACH (const Read, read, &reads) {
        const char *id = step_target(&graph->steps[step], read->reference.step);
        step_graph_link(graph, step, step_graph_find(graph, id));
    }
}

static void mark_dependents(StepGraph *graph, size_t step) {
    graph->marked = step;
    graph->marks[step] = ++graph->mark;
    LIST_PUSH(graph->arena, &graph->pending, step);
    while (graph->pending.count > 0) {
        const IndexList *dependents =
            &graph->needed_by[graph->pending.items[--graph->pending.count]];
        LIST_EACH (const size_t, dependent, dependents) {
            if (graph->marks[*dependent] != graph->mark) {
                graph->marks[*dependent] = graph->mark;
                LIST_PUSH(graph->arena, &graph->pending, *dependent);
            }
        }
    }
}

bool step_graph_depends(StepGraph *graph, size_t step, size_t other) {
    /* Most plans are listed in dependency order, and for those this saves a walk per step. */
    if (step < other && graph->forward_reach < other)
        return false;
    if (graph->marked != other)
        mark_dependents(graph, other);
    return graph->marks[step] == graph->mark;
}

/* How many of the sorted `positions` are below `limit`. */
static size_t count_below(const IndexList *positions, size_t limit) {
    size_t low = 0, high = positions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (positions->items[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool can_feed(StepGraph *graph, size_t producer, size_t consumer) {
    return !graph->steps[producer].expect_failure &&
           (consumer == NOT_FOUND || !step_graph_depends(graph, producer, consumer));
}

size_t step_graph_bind(StepGraph *graph, size_t consumer, const char *node_name) {
    const IndexList *candidates = step_graph_on_node(graph, node_name);
    if (candidates->count == 0)
        return NOT_FOUND;
    size_t earlier = count_below(candidates, consumer);
    for (size_t i = earlier; i-- > 0;)
        if (can_feed(graph, candidates->items[i], consumer))
            return candidates->items[i];
    for (size_t i = earlier; i < candidates->count; i++)
        if (can_feed(graph, candidates->items[i], consumer))
            return candidates->items[i];
    return candidates->items[consumer == NOT_FOUND ? candidates->count - 1 : 0];
}

/* A binary heap with the lowest position on top. */

static void heap_push(Arena *arena, IndexList *heap, size_t position) {
    LIST_PUSH(arena, heap, position);
    size_t at = heap->count - 1;
    for (; at > 0 && heap->items[(at - 1) / 2] > position; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = position;
}

static size_t heap_pop(IndexList *heap) {
    size_t lowest = heap->items[0], last = heap->items[--heap->count], at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count && heap->items[child + 1] < heap->items[child])
            child++;
        if (last <= heap->items[child])
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return lowest;
}

static size_t first_waiting_need(const StepGraph *graph, const size_t *waiting, size_t step) {
    LIST_EACH (const size_t, needed, &graph->needs[step])
        if (waiting[*needed] > 0)
            return *needed;
    return step;
}

/* Every step that still waits needs another that does, so following them must come round. */
static bool report_cycle(const StepGraph *graph, const size_t *waiting, Error *error) {
    size_t start = 0;
    while (waiting[start] == 0)
        start++;
    bool *seen = ARENA_ARRAY(graph->arena, bool, graph->count);
    for (; !seen[start]; start = first_waiting_need(graph, waiting, start))
        seen[start] = true;
    Buffer cycle = {.arena = graph->arena};
    size_t step = start;
    do {
        buffer_add_printable(&cycle, string_of(graph->steps[step].id));
        buffer_add_text(&cycle, " -> ");
        step = first_waiting_need(graph, waiting, step);
    } while (step != start);
    buffer_add_printable(&cycle, string_of(graph->steps[start].id));
    error_set(error, graph->steps[start].location, "dependency cycle: %s", buffer_text(&cycle));
    return error_hint(error, "a step depends on its \"dependsOn\" and on each step that it reads "
                             "from, also through a default");
}

bool step_graph_sort(const StepGraph *graph, IndexList *order, Error *error) {
    size_t *waiting = ARENA_ARRAY(graph->arena, size_t, graph->count);
    IndexList ready = {0};
    for (size_t i = 0; i < graph->count; i++) {
        waiting[i] = graph->needs[i].count;
        if (waiting[i] == 0)
            heap_push(graph->arena, &ready, i);
    }
    *order = (IndexList){0};
    while (ready.count > 0) {
        size_t step = heap_pop(&ready);
        LIST_PUSH(graph->arena, order, step);
        LIST_EACH (const size_t, dependent, &graph->needed_by[step])
            if (--waiting[*dependent] == 0)
                heap_push(graph->arena, &ready, *dependent);
    }
    return order->count == graph->count || report_cycle(graph, waiting, error);
}

typedef struct {
    size_t step, next_need;
} OpenStep;

IndexList step_graph_ancestors(StepGraph *graph, size_t step) {
    IndexList ancestors = {0};
    LIST(OpenStep) path = {0};
    graph->marked = NOT_FOUND;
    graph->marks[step] = ++graph->mark;
    LIST_PUSH(graph->arena, &path, (OpenStep){step, 0});
    while (path.count > 0) {
        OpenStep *visit = &path.items[path.count - 1];
        const IndexList *needs = &graph->needs[visit->step];
        if (visit->next_need == needs->count) {
            if (--path.count > 0)
                LIST_PUSH(graph->arena, &ancestors, visit->step);
            continue;
        }
        size_t needed = needs->items[visit->next_need++];
        if (graph->marks[needed] != graph->mark) {
            graph->marks[needed] = graph->mark;
            LIST_PUSH(graph->arena, &path, (OpenStep){needed, 0});
        }
    }
    return ancestors;
}
