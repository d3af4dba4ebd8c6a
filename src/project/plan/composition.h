/* composition.h: the stages by which recipe_expand turns a base workflow into a full plan. They run
 * in the order of this file. Those that return a bool add an error when it is false. */
#ifndef AAT_PROJECT_PLAN_COMPOSITION_H
#define AAT_PROJECT_PLAN_COMPOSITION_H

#include "project/plan/recipe.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Recipe *recipe;
    const Workflow *base;
    Plan *plan; /* starts as the base's template; the stages change it in place */
    Error *error;

    LIST(const Workflow *) options; /* the one chosen for each slot */
    Map unbound; /* by address: each injected `from` name that still stands for a node */
} Composition;

/* Replaces the slot markers, injects the options' values and wires the markers of those steps. */
bool compose_slots(Composition *composition);

bool compose_addons(Composition *composition);

/* Binds each injected `from` whose node has a step by now. */
void compose_bind_injections(Composition *composition);

/* Wires the markers that are left, and adds to `dependsOn` what the references imply. */
void compose_remaining_markers(Composition *composition);

bool compose_overrides(Composition *composition);

/* Rebuilds every `dependsOn` from names, defaults and ordering tokens. */
void compose_dependencies(Composition *composition);

/* What slots and addons share. */

/* The workflow of that name, or NULL after adding an error with a hint. */
const Workflow *composition_find(const Composition *composition, const char *name,
                                 Location location);

/* Puts the steps of `fragment` in place of the `replaced` steps at `position`, and merges its
 * cleanup and verification. The fragment's roots also get the dependencies `after`. */
void composition_splice(Composition *composition, Plan *fragment, size_t position, size_t replaced,
                        const Dependencies *after);

#endif
