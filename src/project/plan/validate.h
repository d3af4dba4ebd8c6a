/* validate.h: the rules that a plan must meet before its first request. */
#ifndef AAT_PROJECT_PLAN_VALIDATE_H
#define AAT_PROJECT_PLAN_VALIDATE_H

#include "project/plan/instance.h"
#include "project/plan/step_graph.h"

typedef struct {
    Arena *arena;
    const PlanInstance *instance;
    const StepGraph *graph; /* the main steps, mutations expanded; a step's `node` may be NULL */
    Error *error;
    bool has_unknown_node; /* which may be the one that a default finds no step on */
} PlanCheck;

/* Adds every problem but a dependency cycle. Needs the instance's verification, not its steps. */
void validate_plan(const PlanCheck *check);

/* Checks the template of each node that the finished instance may call. `paired` maps names to the
 * nodes that cleanup pairings reach. */
void validate_templates(const PlanCheck *check, const Map *paired);

/* The parts of validate_plan about one step's values, selections and references. */
void validate_values(const PlanCheck *check, const Step *step);

/* Each of these returns what the name stands for, or NULL after adding an error with a hint. */
const Node *validate_node(const Graph *graph, const char *name, Location location, Error *error);
const Input *validate_input(const Node *node, const char *name, Location location, Error *error);
const Output *validate_output(const Node *node, const char *name, Location location, Error *error);
const Step *validate_step_id(const PlanCheck *check, const char *id, Location location);

#endif
