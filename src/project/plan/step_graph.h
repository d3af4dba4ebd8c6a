/* step_graph.h: which steps of a list depend on which. Steps are named by their position in the
 * list, which must not move or grow while the graph is in use. */
#ifndef AAT_PROJECT_PLAN_STEP_GRAPH_H
#define AAT_PROJECT_PLAN_STEP_GRAPH_H

#include "project/plan/step.h"

typedef struct {
    Arena *arena;
    Step *steps;
    size_t count;
    Map by_id;                    /* to the first Step of that ID */
    Map by_node;                  /* node name to IndexList, in list order */
    IndexList *needs, *needed_by; /* for each step; may hold repeats */

    size_t forward_reach; /* the last step that one listed before it needs, or 0 */
    size_t marked;        /* the step whose dependents carry `mark`, or NOT_FOUND */
    size_t mark, *marks;
    IndexList pending;
} StepGraph;

/* With no links yet. */
StepGraph step_graph_create(Arena *arena, const Steps *steps);

/* With the links of `dependsOn` and of every reference. Names of no step are passed over. */
StepGraph step_graph_build(Arena *arena, const Steps *steps);

/* NOT_FOUND if no step has that ID. */
size_t step_graph_find(const StepGraph *graph, const char *id);

/* The steps on that node. Never NULL. */
const IndexList *step_graph_on_node(const StepGraph *graph, const char *node_name);

/* Makes `step` depend on `needed`, unless that is NOT_FOUND or the step itself. */
void step_graph_link(StepGraph *graph, size_t step, size_t needed);

/* Links the step to each one that it reads from. */
void step_graph_link_reads(StepGraph *graph, size_t step);

/* Whether `step` is `other`, or depends on it even indirectly. Quick when asked about one `other`
 * several times in a row. */
bool step_graph_depends(StepGraph *graph, size_t step, size_t other);

/* The step that a default's node name means for `consumer`, or for a verification step if that is
 * NOT_FOUND. NOT_FOUND if no step is on the node. */
size_t step_graph_bind(StepGraph *graph, size_t consumer, const char *node_name);

/* The execution order: again and again, the first listed of the steps whose dependencies have all
 * been taken. Returns false and names a cycle if there is one. */
bool step_graph_sort(const StepGraph *graph, IndexList *order, Error *error);

/* All that `step` depends on, even indirectly, depth first and each after its own dependencies. */
IndexList step_graph_ancestors(StepGraph *graph, size_t step);

#endif
