/* layers.h: named sets of input defaults, and what a stack of them makes of a graph's default. */
#ifndef AAT_PROJECT_LAYERS_H
#define AAT_PROJECT_LAYERS_H

#include "project/graph.h"

typedef struct {
    const char *name, *description, *selection_hint;
    Map inputs; /* `input` or `node.input` to ValueSource */
    Location location;
} Layer;

/* Weakest first. */
typedef LIST(const Layer *) LayerStack;

/* NULL if it has errors. */
const Layer *layer_decode(Arena *arena, const Value *document, Error *error);

/* Adds each layer that loads to `layers`, by name. A directory that does not exist is empty. */
bool layers_load(Arena *arena, const char *directory, Map *layers, Error *error);

/* Adds an error for each key that reaches no input, and each value of the wrong shape. */
bool layer_check(const Layer *layer, const Graph *graph, Error *error);

/* The default of an input after the layers (`stack` may be NULL), with its origin. It is no
 * default unless value_source_has_source says so. */
ValueSource layers_default(const LayerStack *stack, const Node *node, const Input *input);

#endif
