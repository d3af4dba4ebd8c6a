/* Links a project's nodes to OpenAPI operations. */
#include "base/file.h"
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

const OpenApiEntry *node_entry_in(const Node *node, const OpenApi *spec) {
    const OasLink *link = node->oas;
    return link && !link->operation_id ? openapi_find_route(spec, link->method, link->path)
                                       : openapi_find(spec, link ? link->operation_id : node->name);
}

const char *graph_spec_at(Arena *arena, const Graph *graph, const char *path) {
    path = path_absolute(arena, path);
    LIST_EACH (Node *const, node, &graph->nodes) {
        const char *own = (*node)->oas ? (*node)->oas->spec : NULL;
        if (own && text_equal(path_absolute(arena, own), path))
            return own;
    }
    return NULL;
}

bool node_is_foreign(const Node *node, const char *spec) {
    return node->oas && node->oas->spec && !text_equal(node->oas->spec, spec);
}

static void link_node(Node *node, const OpenApi *spec, Error *error) {
    node->spec = spec;
    node->spec_entry = node_entry_in(node, spec);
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
