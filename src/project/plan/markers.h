/* markers.h: AUTOWIRE, by which a workflow template asks for the output named like an input. */
#ifndef AAT_PROJECT_PLAN_MARKERS_H
#define AAT_PROJECT_PLAN_MARKERS_H

#include "project/plan/step_graph.h"

typedef enum {
    MARKER_NONE,
    MARKER_REQUIRED, /* AUTOWIRE or PLACEHOLDER */
    MARKER_OPTIONAL, /* AUTOWIRE? */
} Marker;

Marker marker_of(const StepValue *value);

/* Whether the step can feed a marker on `input`: it is meant to succeed and has such an output. */
bool marker_is_fed_by(const Graph *graph, const Step *step, const char *input);

/* Replaces the marker with `from: step.output`. */
void marker_wire(StepValue *value, StepReference from);

/* Wires each marker of `step` to the last of the first `limit` steps that can feed it and does not
 * depend on it, and links the two. `position` is the step's in `steps`, or NOT_FOUND if it is not
 * among them. A marker that nothing feeds stays. */
void markers_wire(const Graph *graph, StepGraph *steps, Step *step, size_t position, size_t limit);

/* Replaces the marker with {}. */
void marker_clear(StepValue *value);

#endif
