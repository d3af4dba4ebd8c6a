/* sections.h: the parts that a validation is made of. Each opens its own sections. Use validate.h.
 */
#ifndef AAT_PROJECT_VALIDATE_SECTIONS_H
#define AAT_PROJECT_VALIDATE_SECTIONS_H

#include "project/validate/validate.h"

/* Both `poolRef`s and known issues are met in several kinds of file, and shown after them all. */
typedef struct {
    Review *review;
    Project *project;
    NameList known_issues;
    ReviewSection pool_refs;
    size_t pool_ref_count;
} Inspection;

/* `loading` holds the problems of reading it. Returns whether the rest can be checked. */
bool inspect_manifest(Review *review, const Manifest *manifest, const Error *loading);

/* False, with the reason in `error`, for a variable that the file has no use for. */
bool inspect_environments(Review *review, const Manifest *manifest, const NameList *variables,
                          Error *error);

/* These load what they check into the project. The graph comes before all that follow, which must
 * not be called if it returns false. */
void inspect_domain(Inspection *inspection);
bool inspect_graph(Inspection *inspection);

/* The OpenAPI, gRPC and template sections. */
void inspect_nodes(Inspection *inspection, const ReviewRequest *request);

/* These three need project_load_layers. */
void inspect_workflows(Inspection *inspection);
void inspect_layers(Inspection *inspection);
void inspect_plans(Inspection *inspection);

/* Adds the `poolRef`s of the graph and the layers, then shows the two late sections. */
void inspect_shared(Inspection *inspection);

#endif
