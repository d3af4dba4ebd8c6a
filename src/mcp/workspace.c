#include "mcp/workspace.h"

#include "mcp/variables.h"
#include "project/plan/secret_uses.h"

static void warn_of(Error *error, const Error *problems, const char *consequence) {
    LIST_EACH (const Problem, problem, &problems->problems)
        error_warn(error, NO_LOCATION, "%s: %s", consequence,
                   problem_message(error->arena, problem));
}

static bool load_environment(Workspace *workspace, const NameList *allowed, Error *error) {
    Project *project = workspace->project;
    const EnvironmentFlags *flags = &workspace->environment_flags;
    Error *problems = &workspace->environment_problems;
    project->environment = environment_load(project->arena, &project->manifest, flags, problems);
    if (project->environment) {
        secrets_add_environment(redactor_secrets(workspace->redactor), project->environment);
        variables_restrict(project, allowed);
    } else if (flags->name || flags->variables.count) {
        error_append(error, problems);
        return false;
    } else if (project->manifest.environment) {
        warn_of(error, problems, "plans cannot be run");
    }
    return true;
}

static void load_specs(Workspace *workspace, Error *error) {
    Project *project = workspace->project;
    Error browsing = {.arena = project->arena};
    /* Runs use whatever is linked, so with checks off the documents are only for browsing. */
    if (!project->environment || project->environment->settings.oas_validation != OAS_MODE_OFF)
        project_link_openapi(project, NULL, &workspace->spec_problems);
    LIST_EACH (Node *const, node, &project->graph->nodes)
        if ((*node)->oas && (*node)->oas->spec)
            project_document(project, (*node)->oas->spec, NULL, &browsing);
    LIST_EACH (const char *const, path, &project->manifest.oas)
        project_document(project, *path, NULL, &browsing);
    warn_of(error, &workspace->spec_problems, "OpenAPI");
    warn_of(error, &browsing, "OpenAPI");
    MAP_EACH (entry, &project->documents)
        workspace->has_spec |= entry->value != NULL;
}

Workspace *workspace_load(Arena *arena, const PathFlags *paths, const EnvironmentFlags *flags,
                          const NameList *allowed_variables, Error *error) {
    Manifest manifest;
    if (!manifest_find(arena, paths, &manifest, error) ||
        (!manifest.path && !manifest_lacks(&manifest, "graph", NULL, error)))
        return NULL;
    Workspace *workspace = ARENA_NEW(arena, Workspace);
    *workspace = (Workspace){
        .project = project_load(arena, &manifest, NULL, error),
        .environment_flags = {.name = flags->name,
                              .variables = flags->variables,
                              .no_auto_overrides = true},
        .environment_problems.arena = arena,
        .spec_problems.arena = arena,
        .redactor = redactor_create(arena),
    };
    if (!workspace->project || !load_environment(workspace, allowed_variables, error))
        return NULL;
    load_specs(workspace, error);
    LIST_EACH (Node *const, node, &workspace->project->graph->nodes)
        secrets_add_node(redactor_secrets(workspace->redactor), workspace->project, *node);
    return workspace;
}
