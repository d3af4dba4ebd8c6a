/* recipe.h: a short file that picks workflows of the graph, and expands into a full plan. */
#ifndef AAT_PROJECT_PLAN_RECIPE_H
#define AAT_PROJECT_PLAN_RECIPE_H

#include "project/plan/plan.h"

typedef struct {
    const char *slot, *option;
    Location location;
} SlotChoice;

/* In all three, `target` is the key as written: a step, and but for assertions a name in it. */
typedef struct {
    StepReference target;
    Literal literal; /* unset for null, which empties the entry */
} ValueOverride;

typedef struct {
    StepReference target;
    Selection changes; /* the fields that are not zero replace the selection's */
} SelectionOverride;

typedef struct {
    StepReference target;
    Assertions assertions;
} AssertionOverride;

/* To compose a workflow without a file, fill in the first four fields. */
struct Recipe {
    const char *workflow;
    LIST(SlotChoice) choices;
    NameList addons;
    NameList layers;

    const char *description;
    PlanMetadata metadata;
    LIST(ValueOverride) values;
    LIST(SelectionOverride) selections;
    LIST(AssertionOverride) assertions;
    const Value *selection; /* as written, for locations; or NULL */
};

/* Whether the document has `kind: recipe`. */
bool recipe_is_document(const Value *document);

/* Needs no graph. NULL if it has errors. */
const Recipe *recipe_decode(Arena *arena, const Value *document, Error *error);

/* Reads the templates of the workflows that the recipe picks, and composes them. The plan is not
 * validated: plan_instantiate does that. Returns NULL on errors; warnings go into `error` too. */
Plan *recipe_expand(Arena *arena, const Graph *graph, const Recipe *recipe, Error *error);

/* Whether `option` is among those that the slot lists. */
bool slot_offers(const Graph *graph, const WorkflowSlot *slot, const Workflow *option);

/* Reads a workflow's template and checks the names of its nodes and slots. NULL if it has errors.
 */
Plan *workflow_load(Arena *arena, const Graph *graph, const Workflow *workflow, Error *error);

/* The same for a file that no workflow need name. */
Plan *workflow_template_load(Arena *arena, const Graph *graph, const char *path, Error *error);

#endif
