/* Links a project's nodes to OpenAPI operations. */
#include "project/project.h"

bool project_has_openapi(const Project *project) {
    LIST_EACH (Node *const, node, &project->graph->nodes)
        if ((*node)->oas && (*node)->oas->spec)
            return true;
    return project->graph->oas != NULL;
}

const OpenApi *project_document(Project *project, const char *path, const RemoteFetcher *remote,
                                Error *error) {
    if (!map_find(&project->documents, string_of(path)))
        map_put_text(project->arena, &project->documents, path,
                     openapi_load(project->arena, path, remote, error));
    return map_get_text(&project->documents, path);
}

static void warn_of_unknown_operation(const Node *node, const OpenApi *spec, Error *error) {
    Arena *arena = error->arena;
    const OasLink *link = node->oas;
    const char *operation = link->operation_id
                                ? link->operation_id
                                : text_format(arena, "%s %s", link->method, link->path);
    error_warn(error, link->location, "node %s: %s has no operation %s",
               text_quote(arena, node->name), text_quote(arena, spec->name),
               text_quote(arena, operation));
    if (!link->operation_id || error->problems.count > DECODE_HINT_LIMIT)
        return;
    NameList known = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        if (entry->id)
            LIST_PUSH(arena, &known, entry->id);
    const char *nearest = names_nearest(&known, string_of(operation));
    if (nearest)
        error_hint(error, "did you mean %s?", text_quote(arena, nearest));
}

static void link_node(Node *node, const OpenApi *spec, Error *error) {
    const OasLink *link = node->oas;
    node->spec = spec;
    node->spec_entry = link->operation_id ? openapi_find(spec, link->operation_id)
                                          : openapi_find_route(spec, link->method, link->path);
    if (!node->spec_entry)
        warn_of_unknown_operation(node, spec, error);
}

bool project_link_openapi(Project *project, const RemoteFetcher *remote, Error *error) {
    bool good =
        !project->graph->oas || project_document(project, project->graph->oas, remote, error);
    LIST_EACH (Node *, node, &project->graph->nodes) {
        const OasLink *link = (*node)->oas;
        if (!link || !link->spec)
            continue;
        const OpenApi *spec = project_document(project, link->spec, remote, error);
        if (spec)
            link_node(*node, spec, error);
        else
            good = false;
    }
    return good;
}

void project_use_openapi(Project *project, const OpenApi *spec, Error *error) {
    map_put_text(project->arena, &project->documents, spec->name, spec);
    LIST_EACH (Node *, node, &project->graph->nodes)
        if ((*node)->oas)
            link_node(*node, spec, error);
}
