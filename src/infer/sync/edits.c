#include "infer/sync/edits.h"

#include "base/file.h"
#include "data/yaml.h"
#include "infer/sync/lock.h"
#include "infer/sync/match.h"

#define DRAFTS "drafts/"

bool plans_and_drafts(Arena *arena, const Project *project, PlanFiles *files, Error *error) {
    const char *directory = path_join(arena, project->manifest.directory, DRAFTS);
    PlanFiles drafts = {0};
    if (!plan_files_list(arena, &project->manifest.plans, files, error) ||
        !plan_files_list(arena, &(NameList){.items = &directory, .count = 1}, &drafts, error))
        return false;
    LIST_EACH (const PlanFile, draft, &drafts)
        LIST_PUSH(
            arena, files,
            (PlanFile){.path = draft->path, .name = text_format(arena, DRAFTS "%s", draft->name)});
    return true;
}

bool plan_is_draft(const PlanFile *file) {
    return string_starts_with(string_of(file->name), STRING(DRAFTS));
}

static const Value *without(Arena *arena, const Value *mapping, const char *key) {
    if (!value_is(mapping, VALUE_OBJECT))
        return mapping;
    Value *rest = value_copy_shallow(arena, mapping);
    value_set(arena, rest, string_of(key), NULL);
    return rest;
}

static const Value *node_digest(Arena *arena, const Node *node) {
    Value *parts = value_array(arena);
    value_push(arena, parts,
               without(arena, without(arena, node->written, "inputs"), "description"));
    VALUE_EACH_ITEM (input, value_get(node->written, "inputs")) {
        bool is_plain = value_count(value_get(input, "default")) == 0;
        value_push(
            arena, parts,
            without(arena, is_plain ? without(arena, input, "default") : input, "description"));
    }
    if (node->template)
        value_push(arena, parts,
                   yaml_parse(arena, node->template->location.source, YAML_LENIENT,
                              &(Error){.arena = arena}));
    return outline_digest(arena, parts);
}

static const Value *plan_digest(Arena *arena, const PlanFile *file) {
    const Value *plan =
        yaml_read_file(arena, file->path, PROJECT_FILE_LIMIT, &(Error){.arena = arena});
    return outline_digest(arena, without(arena, plan, "intent"));
}

static const char *node_key(Arena *arena, const Node *node) {
    return text_format(arena, "node %s", node->name);
}

static const char *plan_key(Arena *arena, const PlanFile *file) {
    return text_format(arena, "plan %s", file->name);
}

bool edits_record(Arena *arena, const char *directory, Error *error) {
    Manifest manifest;
    PlanFiles files = {0};
    const Project *project =
        manifest_find(arena, &(PathFlags){.manifest = directory}, &manifest, error)
            ? project_load(arena, &manifest, NULL, error)
            : NULL;
    if (!project || !plans_and_drafts(arena, project, &files, error))
        return false;
    Lock lock = {0};
    LIST_EACH (Node *const, node, &project->graph->nodes)
        map_put_text(arena, &lock.saved, node_key(arena, *node), node_digest(arena, *node));
    LIST_EACH (const PlanFile, file, &files)
        map_put_text(arena, &lock.saved, plan_key(arena, file), plan_digest(arena, file));
    EditedFile file = lock_file(arena, manifest.graph, &lock);
    return edited_files_write(arena, &(EditedFiles){.items = &file, .count = 1}, &(NameList){0},
                              error);
}

UserEdits edits_read(Arena *arena, const Project *project) {
    Lock lock = {0};
    lock_read(arena, project->manifest.graph, &lock, &(Error){.arena = arena});
    return (UserEdits){.saved = lock.saved};
}

bool edits_touch_node(Arena *arena, const UserEdits *edits, const Node *node) {
    return !value_equal(map_get_text(&edits->saved, node_key(arena, node)),
                        node_digest(arena, node));
}

bool edits_touch_plan(Arena *arena, const UserEdits *edits, const PlanFile *file) {
    return !value_equal(map_get_text(&edits->saved, plan_key(arena, file)),
                        plan_digest(arena, file));
}
