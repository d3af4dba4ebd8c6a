/* defaults.h: gives a step the graph defaults and layers for the inputs that it leaves open. */
#ifndef AAT_PROJECT_PLAN_DEFAULTS_H
#define AAT_PROJECT_PLAN_DEFAULTS_H

#include "project/layers.h"
#include "project/plan/step_graph.h"

typedef struct {
    Arena *arena;
    LayerStack layers;

    /* The main steps with only the dependencies that the plan itself gives them, so that no binding
     * depends on another. */
    StepGraph *written;
} Defaults;

/* Adds an entry to the step's `values` for each default that it takes, with the nodes in it bound
 * to steps, and sets its `feeds`. `position` is the step's in `written` (a sibling has its
 * parent's), or NOT_FOUND for a verification step. Does nothing for a step without a node. */
void defaults_merge(const Defaults *defaults, Step *step, size_t position);

#endif
