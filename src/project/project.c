#include "project/project.h"

#include "project/template_file.h"

Project *project_create(Arena *arena, const Manifest *manifest) {
    Project *project = ARENA_NEW(arena, Project);
    project->arena = arena;
    project->manifest = *manifest;
    project->layer_problems.arena = arena;
    return project;
}

void project_load_layers(Project *project) {
    if (project->manifest.layers)
        layers_load(project->arena, project->manifest.layers, &project->layers,
                    &project->layer_problems);
}

/* `known` lets the nodes that name the same files share what is read from them. */
static const ProtoTypes *find_proto_types(Project *project, const Node *node, Map *known) {
    const NameList *files = &project->manifest.proto;
    Location location = manifest_entry_location(&project->manifest, "proto");
    if (node->proto && node->proto->descriptors.count) {
        files = &node->proto->descriptors;
        location = node->proto->location;
    } else if (project->graph->proto.count) {
        files = &project->graph->proto;
        location = project->graph->location;
    }
    if (files->count == 0)
        return NULL;
    const char *key = names_join(project->arena, files, "\n");
    if (!map_get_text(known, key))
        map_put_text(
            project->arena, known, key,
            proto_types_create(project->arena, files, &project->manifest.proto_paths, location));
    return map_get_text(known, key);
}

void project_link_templates(Project *project) {
    Map proto_types = {0};
    LIST_EACH (Node *, entry, &project->graph->nodes) {
        Node *node = *entry;
        node->template = map_get_text(&project->templates, node->adapter);
        if (node->proto || (node->template && node->template->protocol == PROTOCOL_GRPC))
            node->proto_types = find_proto_types(project, node, &proto_types);
    }
}

static void append_errors(Error *error, const Error *problems) {
    LIST_EACH (const Problem, problem, &problems->problems) {
        if (problem->severity != SEVERITY_ERROR)
            continue;
        error_set(error, problem->location, "%s", problem->message);
        if (problem->hint)
            error_hint(error, "%s", problem->hint);
    }
}

/* A mistyped name would send the request to the very host that the flag was meant to spare. */
static void check_url_overrides(const Project *project, Error *error) {
    LIST_EACH (const Override, override, &project->environment->url_overrides) {
        if (glob_is_pattern(string_of(override->match)) ||
            graph_node(project->graph, override->match))
            continue;
        error_warn(error, NO_LOCATION, "--override %s matches no node",
                   text_quote(error->arena, override->match));
        decode_suggest_key(error, override->match, &project->graph->nodes_by_name);
    }
}

Project *project_load(Arena *arena, const Manifest *manifest,
                      const EnvironmentFlags *environment_flags, Error *error) {
    if (!manifest->graph || !manifest->templates) {
        manifest_lacks(manifest, manifest->graph ? "templates" : "graph",
                       manifest->graph ? "--templates" : "--graph and --templates", error);
        return NULL;
    }
    if (!manifest_check_paths(manifest, environment_flags != NULL, error))
        return NULL;
    Project *project = project_create(arena, manifest);
    Error problems = {.arena = arena};
    project->graph = graph_load(arena, manifest->graph, &problems);
    templates_load(arena, manifest->templates, manifest->directory, &project->templates, &problems);
    if (manifest->domain)
        project->domain = domain_load(arena, manifest->domain, &problems);
    if (environment_flags)
        project->environment = environment_load(arena, manifest, environment_flags, &problems);
    project_load_layers(project);
    append_errors(error, &problems);
    if (error_failed(&problems))
        return NULL;
    project_link_templates(project);
    if (project->environment)
        check_url_overrides(project, error);
    return project;
}

Project *project_decode(Arena *arena, const ProjectDocuments *documents, Error *error) {
    const char *directory = documents->directory ? documents->directory : ".";
    Project *project = project_create(arena, &(Manifest){.directory = directory});
    Error problems = {.arena = arena};
    project->graph = graph_decode(arena, documents->graph, directory, &problems);
    VALUE_EACH_ITEM (document, documents->templates)
        templates_add(arena, document, directory, &project->templates, &problems);
    if (documents->domain)
        project->domain = domain_decode(arena, documents->domain, &problems);
    if (documents->environment)
        project->environment =
            environment_decode(arena, documents->environment, directory, &problems);
    append_errors(error, &problems);
    if (error_failed(&problems))
        return NULL;
    project_link_templates(project);
    return project;
}

static bool report_unknown_layer(const Project *project, const char *name, Error *error) {
    Arena *arena = error->arena;
    if (!project->manifest.layers) {
        error_fail(error, "the layer %s cannot be found: the project has no layer directory",
                   text_quote(arena, name));
        return error_hint(error, "name one under \"layers\" in the manifest");
    }
    NameList known = decode_map_keys(arena, &project->layers);
    names_sort(&known);
    return error_fail(error, "unknown layer %s (available: %s)", text_quote(arena, name),
                      known.count ? text_printable(arena, names_join(arena, &known, ", "))
                                  : "none");
}

bool project_layers(Arena *arena, const Project *project, const NameList *names, LayerStack *stack,
                    Error *error) {
    if (names->count && error_failed(&project->layer_problems)) {
        append_errors(error, &project->layer_problems);
        return false;
    }
    Map seen = {0};
    bool good = true;
    LIST_EACH (const char *const, name, names) {
        const Layer *layer = map_get_text(&project->layers, *name);
        if (!map_put_text(arena, &seen, *name, layer))
            continue;
        if (layer)
            LIST_PUSH(arena, stack, layer);
        else
            good = report_unknown_layer(project, *name, error);
    }
    return good;
}
