/* validate.h: checks a project's files, without sending anything to its API. */
#ifndef AAT_PROJECT_VALIDATE_VALIDATE_H
#define AAT_PROJECT_VALIDATE_VALIDATE_H

#include "project/plan/instance.h"
#include "project/validate/review.h"

typedef struct {
    PathFlags paths;
    bool strict;
    NameList variables;     /* --var KEY=VALUE */
    const char *oas;        /* replaces the graph's document; or NULL */
    bool allow_remote_refs; /* fetch what an OpenAPI document refers to by URL */
    const char *plan;       /* a path or a plan's name; or NULL */
    bool lists_unfed;       /* note the inputs that have no value */
} ReviewRequest;

/* What is wrong with the files goes into the review. Each returns NULL, with the reason in `error`,
 * only if there is nothing to review or the request itself is unusable. */
typedef const Review *Reviewer(Arena *arena, const ReviewRequest *request, Error *error);

Reviewer review_project; /* everything that the manifest names */
Reviewer review_graph;   /* the graph, with its OpenAPI documents and templates */
Reviewer review_plan;    /* the request's plan, or else each workflow that is complete by itself */
Reviewer review_workflows; /* the workflows' templates and directory */

/* Checks a plan or recipe as a run would before its first request, and its `poolRef`s too. NULL if
 * it has errors; warnings go into `error` too. */
const PlanInstance *review_plan_document(Arena *arena, const Project *project,
                                         const Value *document, Error *error);

#endif
