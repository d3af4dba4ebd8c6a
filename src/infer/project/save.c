#include "infer/project/save.h"

#include "base/file.h"
#include "data/yaml.h"
#include "infer/project/documents.h"
#include "rpc/extensions.h"
#include "wire/proto_services.h"

#define FILE_MODE 0644

bool save_check_directory(const char *directory, Error *error) {
    NameList names = {0};
    if (!path_exists(directory))
        return true;
    if (!directory_list(error->arena, directory, &names, error))
        return false;
    if (names.count == 0)
        return true;
    error_fail(error, "--save-project: %s is not empty", text_quote(error->arena, directory));
    return error_hint(error, "name a new directory, so that no edits are lost");
}

bool spec_refers_to_files(const Value *value) {
    String target = value_as_string(value_get(value, "$ref"));
    if (target.length > 0 && target.bytes[0] != '#')
        return true;
    for (size_t i = 0; i < value_count(value); i++)
        if (spec_refers_to_files(value_child(value, i)))
            return true;
    return false;
}

/* A spec of several files stays where it is. Returns its path from the directory, or NULL. */
static const char *save_spec(const InferredProject *project, const char *directory, Error *error) {
    Arena *arena = project->blueprint->arena;
    const OpenApi *spec = project->blueprint->spec;
    if (path_exists(spec->name) && spec_refers_to_files(spec->root))
        return path_relative(arena, path_absolute(arena, directory),
                             path_absolute(arena, spec->name));
    bool is_json = string_starts_with(string_trim(project->spec_text), STRING("{"));
    const char *name = is_json ? "openapi.json" : "openapi.yaml";
    return file_write(path_join(arena, directory, name), project->spec_text, FILE_MODE, error)
               ? name
               : NULL;
}

/* With its imports, so that the project needs no other file. */
static bool save_descriptors(const InferredProject *project, const char *directory, Error *error) {
    Arena *arena = project->blueprint->arena;
    const ProtoTypes *types = project->blueprint->proto;
    String set = types ? proto_descriptor_set(arena, types) : STRING("");
    return set.length == 0 ||
           file_write(path_join(arena, directory, SAVED_DESCRIPTORS), set, FILE_MODE, error);
}

static bool save_yaml(const char *directory, const char *name, const Value *document,
                      Error *error) {
    Arena *scratch = arena_create();
    const char *path = path_join(error->arena, directory, text_format(scratch, "%s.yaml", name));
    bool is_saved = file_write(path, yaml_encode(scratch, document), FILE_MODE, error);
    arena_destroy(scratch);
    return is_saved;
}

static Value *manifest_of(Arena *arena, const OpenApi *spec) {
    Value *manifest = value_object(arena);
    value_add_text(arena, manifest, "name", document_prose(arena, spec->title));
    value_add_text(arena, manifest, "description", "The flows that aat fuzz found");
    value_add_text(arena, manifest, "graph", "graph.yaml");
    value_add_text(arena, manifest, "templates", "templates/");
    value_add_text(arena, manifest, "plans", "plans/");
    value_add_text(arena, manifest, "archives", "_output/runs");
    return manifest;
}

static bool config_excludes_all(Arena *arena, const FuzzConfig *config, const NameList *excluded) {
    const Value *written = value_get(config->flags, "exclude");
    bool is_list = value_is(written, VALUE_ARRAY);
    size_t count = is_list ? written->count : !value_is_unset(written);
    NameList configured = {0};
    for (size_t i = 0; i < count; i++) {
        String list = value_spelling(is_list ? written->items[i] : written);
        for (String pattern; string_next_piece(&list, ',', &pattern);)
            LIST_PUSH(arena, &configured, string_to_text(arena, string_trim(pattern)));
    }
    LIST_EACH (const char *const, pattern, excluded)
        if (!names_contain(&configured, *pattern))
            return false;
    return true;
}

static bool save_environment(const InferredProject *project, const char *directory, Value *manifest,
                             NameList *variables, Error *error) {
    Arena *arena = project->blueprint->arena;
    const FuzzConfig *config = project->access->config;
    if (access_is_all_configured(project->access) &&
        config_excludes_all(arena, config, &project->excluded) &&
        (!project->is_read_only || value_is_true(value_get(config->flags, "read-only")))) {
        value_add_text(arena, manifest, "environment",
                       path_relative(arena, path_absolute(arena, directory),
                                     path_absolute(arena, config->path)));
        value_add_text(arena, manifest, "defaultEnvironment", config->name);
        return true;
    }
    Value *environment = access_saved_environment(arena, project->access, project->blueprint->spec,
                                                  project->secrets, variables);
    Value *flags = value_object(arena);
    value_add_names(arena, flags, "exclude", &project->excluded);
    value_add_flag(arena, flags, "read-only", project->is_read_only);
    if (flags->count > 0)
        value_add(arena, environment, "fuzz", flags);
    value_add_text(arena, manifest, "environment", "env.yaml");
    if (value_get(environment, "environments"))
        value_add_text(arena, manifest, "defaultEnvironment", ACCESS_ENVIRONMENT);
    return save_yaml(directory, "env", environment, error);
}

static bool save_plans(Arena *arena, const InferredProject *project, const char *directory,
                       Error *error) {
    Map taken = {0};
    LIST_EACH (const Lifecycle, lifecycle, project->lifecycles) {
        if (lifecycle->targets.count == 0)
            continue;
        const char *name =
            text_format(arena, "%s/%s", lifecycle->is_refused ? "drafts" : "plans",
                        document_name(arena, &taken, string_of(lifecycle->name), ""));
        const Value *plan = blueprint_plan(arena, project->blueprint, &lifecycle->chain,
                                           lifecycle_title(arena, lifecycle));
        if (!save_yaml(directory, name, plan, error))
            return false;
    }
    return directory_create(path_join(arena, directory, "plans"), error);
}

static bool save_graph(Arena *arena, const InferredProject *project, const char *directory,
                       const char *spec_path, Error *error) {
    ProjectDocuments documents = blueprint_documents(arena, project->blueprint, spec_path);
    VALUE_EACH_ITEM (template, documents.templates) {
        const char *adapter =
            string_to_text(arena, value_as_string(value_get(template, "adapter")));
        if (!save_yaml(path_join(arena, directory, "templates"), adapter, template, error))
            return false;
    }
    return save_yaml(directory, "graph", documents.graph, error);
}

bool save_project(const InferredProject *project, const char *directory, NameList *variables,
                  Error *error) {
    Arena *scratch = arena_create();
    Value *manifest = manifest_of(scratch, project->blueprint->spec);
    const char *spec_path = save_spec(project, directory, error);
    bool is_saved = spec_path && save_descriptors(project, directory, error) &&
                    save_plans(scratch, project, directory, error) &&
                    save_graph(scratch, project, directory, spec_path, error) &&
                    save_environment(project, directory, manifest, variables, error) &&
                    save_yaml(directory, "aat-project", manifest, error);
    arena_destroy(scratch);
    return is_saved;
}
