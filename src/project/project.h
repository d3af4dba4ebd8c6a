/* project.h: everything that describes one API, loaded and linked. No network.
 *
 * A project lives in the arena that it was loaded into. Finish linking it to OpenAPI before
 * threads share it; after that it is read-only. */
#ifndef AAT_PROJECT_PROJECT_H
#define AAT_PROJECT_PROJECT_H

#include "project/domain.h"
#include "project/layers.h"
#include "project/route.h"

typedef struct {
    Arena *arena;
    Manifest manifest;
    Graph *graph;
    Map templates;            /* adapter to Template */
    const Domain *domain;     /* or NULL */
    Environment *environment; /* NULL unless it was asked for */
    Map layers;               /* name to Layer; see project_layers */
    Error layer_problems;     /* they matter only to a run that asks for a layer */
    Map documents;            /* path to OpenApi, or to NULL if it did not load */
} Project;

/* Loads the graph, templates, domain and layers that `manifest` names, and the environment unless
 * `environment_flags` is NULL. Returns NULL if any has errors. The files' warnings are dropped:
 * showing them is the job of validation. */
Project *project_load(Arena *arena, const Manifest *manifest,
                      const EnvironmentFlags *environment_flags, Error *error);

/* The contents of a project's files. All but the graph may be NULL. */
typedef struct {
    const char *directory; /* where relative paths start; NULL for the working directory */
    const Value *graph;
    const Value *templates; /* an array of template documents */
    const Value *domain;
    const Value *environment; /* in the single form */
} ProjectDocuments;

Project *project_decode(Arena *arena, const ProjectDocuments *documents, Error *error);

/* For a caller that loads the parts itself: an empty project, its layers, and the step that joins
 * its graph to its templates and protobuf types. */
Project *project_create(Arena *arena, const Manifest *manifest);
void project_load_layers(Project *project);
void project_link_templates(Project *project);

/* Looks up layers for a run, weakest first. A repeated name counts once, where it first stands.
 * Fails on an unknown name, or if any name is given and the layers did not load. */
bool project_layers(Arena *arena, const Project *project, const NameList *names, LayerStack *stack,
                    Error *error);

/* Whether any node is linked to an OpenAPI operation, or the graph names a document. */
bool project_has_openapi(const Project *project);

/* Loads a document, once. NULL if it does not load; only the first call says why. */
const OpenApi *project_document(Project *project, const char *path, const RemoteFetcher *remote,
                                Error *error);

/* Loads the documents that nodes name, unless `documents` has them already, and links each node
 * to its operation (see node_operation). A document that does not load is an error, and an unknown
 * operation a warning; the other nodes are still linked. `remote` may be NULL. */
bool project_link_openapi(Project *project, const RemoteFetcher *remote, Error *error);

/* Links the nodes that name an operation to a document that is already in memory. */
void project_use_openapi(Project *project, const OpenApi *spec, Error *error);

/* What stops a run that uses `node`: it has no template, a placeholder that names no input or
 * that nothing fills, or a template for another gRPC method. `is_set` says whether the plan gives
 * an optional input a value; NULL means that only graph defaults count. */
bool project_check_node(const Node *node, bool (*is_set)(const void *context, const Input *input),
                        const void *context, Error *error);

#endif
