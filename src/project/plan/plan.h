/* plan.h: a plan as it is written, or as a recipe expands: before defaults and layers are merged.
 * instance.h makes it ready to run.
 *
 *     const Plan *plan = plan_load(arena, project->graph, path, &error);
 *     const PlanInstance *instance = plan_instantiate(arena, project, plan, &options, &error);
 */
#ifndef AAT_PROJECT_PLAN_PLAN_H
#define AAT_PROJECT_PLAN_PLAN_H

#include "project/plan/step.h"

typedef struct Recipe Recipe; /* recipe.h */

typedef struct {
    const char *created, *prompt, *graph_version;
    Location location;
} PlanMetadata;

/* Informational, but for the steps that `applies_to` names. */
typedef struct {
    const char *type, *name, *description;
    NameList applies_to;
    Location location;
} IntentConstraint;

typedef LIST(IntentConstraint) IntentConstraints;

typedef struct {
    const char *description, *goal;
    IntentConstraints hard, soft;
    NameList free;
    Location location;
} Intent;

typedef enum { RUN_ON_ALWAYS, RUN_ON_SUCCESS, RUN_ON_FAILURE } RunOn;

typedef struct {
    const char *node_name;
    RunOn run_on;
    Location location;

    /* Set in an instance. */
    const Node *node;
    bool paired; /* a pairing of a main step leads to it, so it gates the node and sends nothing */
} CleanupEntry;

typedef LIST(CleanupEntry) CleanupEntries;

/* Pointers are NULL where a key is unset. */
typedef struct {
    PlanMetadata metadata;
    const char *graph;
    Intent intent;
    const Auth *auth;
    Headers headers;
    SecretReferences secret_headers; /* those that are secret references; see plan_headers */
    const KnownIssue *known_issue;
    Steps steps, verification;
    CleanupEntries cleanup;
    Location location;

    const Recipe *recipe; /* what it was expanded from, or NULL */
    NameList layers;      /* the recipe's */
} Plan;

/* Decodes a full plan or a workflow template, checking all that needs no graph. Returns NULL if it
 * has errors. The plan borrows from `document`. */
Plan *plan_decode(Arena *arena, const Value *document, Error *error);

/* Decodes a full plan, or expands a recipe. Returns NULL if it has errors; warnings go into `error`
 * too. */
Plan *plan_from_document(Arena *arena, const Graph *graph, const Value *document, Error *error);
Plan *plan_load(Arena *arena, const Graph *graph, const char *path, Error *error);

/* Both kinds. A secret that cannot be read is left out. */
Headers plan_headers(Arena *arena, const Plan *plan);

/* The main step of that ID, or NULL. Linear. */
const Step *plan_step(const Plan *plan, const char *id);

/* `metadata.prompt`, else `intent.description`, else `intent.goal`, else NULL. */
const char *plan_title(const Plan *plan);

const char *run_on_name(RunOn run_on);

#endif
