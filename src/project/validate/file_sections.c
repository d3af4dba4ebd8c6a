/* The sections about one file each: manifest, environments, domain, graph and layers. */
#include "project/validate/sections.h"

#include "base/file.h"
#include "project/environment_file.h"

static void note_directory(ReviewSection *section, const char *key, const char *path) {
    Arena *arena = section->problems.arena;
    if (path && !path_exists(path))
        LIST_PUSH(arena, &section->notes,
                  text_format(arena, "the %s directory %s does not exist, so it counts as empty",
                              key, text_quote(arena, path)));
}

bool inspect_manifest(Review *review, const Manifest *manifest, const Error *loading) {
    ReviewSection *section = review_open(review, "Manifest");
    section->detail =
        manifest->name ? text_format(review->arena, "project: %s", manifest->name) : manifest->path;
    error_append(&section->problems, loading);
    manifest_check_paths(manifest, true, &section->problems);
    LIST_EACH (const char *const, directory, &manifest->plans)
        note_directory(section, "plans", *directory);
    note_directory(section, "workflows", manifest->workflows);
    note_directory(section, "layers", manifest->layers);
    return !error_failed(&section->problems);
}

static void resolve_each(ReviewSection *section, const EnvironmentFile *file, const NameList *names,
                         const Map *variables) {
    Arena *arena = section->problems.arena;
    NameList broken = {0};
    LIST_EACH (const char *const, name, names) {
        Error problems = {.arena = arena};
        if (!environment_file_resolve(arena, file, *name, variables, &problems))
            LIST_PUSH(arena, &broken, *name);
        review_merge(section, &problems,
                     text_format(arena, "environment %s", text_quote(arena, *name)));
    }
    if (broken.count > 1)
        LIST_PUSH(arena, &section->notes,
                  text_format(arena, "these do not load: %s", names_join(arena, &broken, ", ")));
}

bool inspect_environments(Review *review, const Manifest *manifest, const NameList *variables,
                          Error *error) {
    Arena *arena = review->arena;
    if (!manifest->environment)
        return variables->count == 0 ||
               error_fail(error, "--var needs an environment file, and the manifest names none");
    ReviewSection *section = review_open(review, "Environment");
    Error *problems = &section->problems;
    const EnvironmentFile *file = environment_file_load(arena, manifest->environment, problems);
    if (!file)
        return true;
    Map values = {0};
    if (!environment_file_variables(arena, file, variables, &values, error))
        return false;
    if (file->single) {
        section->detail = file->single->name;
        return true;
    }
    NameList names = environment_file_names(arena, file);
    section->detail = names.count ? names_join(arena, &names, ", ") : "none can be selected";
    resolve_each(section, file, &names, &values);
    if (manifest->default_environment)
        environment_file_check_name(file, manifest->default_environment,
                                    manifest_entry_location(manifest, "defaultEnvironment"),
                                    problems);
    return true;
}

void inspect_domain(Inspection *inspection) {
    Project *project = inspection->project;
    if (!project->manifest.domain)
        return;
    ReviewSection *section = review_open(inspection->review, "Domain");
    project->domain = domain_load(project->arena, project->manifest.domain, &section->problems);
    if (!project->domain)
        return;
    review_count(section, project->domain->concepts.count, "concept");
    review_count(section, project->domain->types.count, "type");
    review_count(section, project->domain->pools.count, "pool");
}

bool inspect_graph(Inspection *inspection) {
    Project *project = inspection->project;
    ReviewSection *section = review_open(inspection->review, "Graph structure");
    project->graph = graph_load(project->arena, project->manifest.graph, &section->problems);
    if (!project->graph)
        return false;
    size_t count = project->graph->nodes.count;
    section->detail = text_format(project->arena, "%zu node%s", count, text_plural(count));
    return true;
}

void inspect_layers(Inspection *inspection) {
    const Project *project = inspection->project;
    ReviewSection *section = review_open(inspection->review, "Layers");
    error_append(&section->problems, &project->layer_problems);
    MAP_EACH (entry, &project->layers)
        layer_check(entry->value, project->graph, &section->problems);
    review_count(section, project->layers.count, "layer");
}
