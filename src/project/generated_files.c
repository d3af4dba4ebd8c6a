#include "project/generated_files.h"

#include "base/file.h"
#include "project/decode.h"
#include "project/regenerate.h"

static Value *with_member(Arena *arena, const Value *object, String key, const Value *value) {
    Value *copy = value_copy_shallow(arena, object);
    value_set(arena, copy, key, value);
    return copy;
}

/* In a graph that is linked to another document, each node names its own. */
static const Value *link_nodes(Arena *arena, const EditedFile *file, const Value *graph) {
    const Value *own = value_get(file->old, "oas"), *spec = value_get(graph, "oas");
    const char *home = path_directory(arena, file->path);
    if (value_is_empty(own) ||
        text_equal(path_absolute(
                       arena, path_join(arena, home, string_to_text(arena, value_spelling(own)))),
                   path_absolute(arena, path_join(arena, home, string_to_text(arena, spec->text)))))
        return graph;
    Value *nodes = value_object(arena);
    VALUE_EACH_MEMBER (node, value_get(graph, "nodes")) {
        Value *link = with_member(arena, value_get(node->value, "oas"), STRING("spec"), spec);
        value_add_member(arena, nodes, node->key,
                         with_member(arena, node->value, STRING("oas"), link));
    }
    return with_member(arena, graph, STRING("nodes"), nodes);
}

/* A template's file may have any name. One that cannot be read matters only if it is in the way. */
static Map paths_by_adapter(Arena *arena, const char *directory) {
    Map found = {0};
    NameList paths = {0};
    Error ignored = {.arena = arena};
    decode_list_files(arena, directory, &paths, &ignored);
    LIST_EACH (const char *const, path, &paths) {
        const Value *adapter = value_get(edited_file_open(arena, *path, &ignored).old, "adapter");
        if (adapter)
            map_put(arena, &found, value_spelling(adapter), *path);
    }
    return found;
}

const char *generated_template_path(Arena *arena, const char *directory, String node) {
    return path_join(arena, directory, text_format(arena, "%s.yaml", string_to_text(arena, node)));
}

static void add_templates(Arena *arena, const GeneratedFiles *generated, const Value *graph,
                          EditedFiles *files, Error *error) {
    Map paths = paths_by_adapter(arena, generated->directory);
    VALUE_EACH_MEMBER (template, generated->templates) {
        const Value *node = value_lookup(value_get(graph, "nodes"), template->key);
        const Value *adapter = value_get(node, "adapter");
        const char *path = map_get(&paths, value_spelling(adapter));
        EditedFile file = edited_file_open(
            arena,
            path ? path : generated_template_path(arena, generated->directory, template->key),
            error);
        const Value *other = path ? NULL : value_get(file.old, "adapter");
        if (other) {
            error_set(error, other->location, "this file is in the way of the template for %s",
                      string_quote(arena, template->key));
            error_hint(error, "rename the file");
        }
        const Value *fresh = with_member(arena, template->value, STRING("adapter"), adapter);
        LIST_PUSH(arena, files,
                  edited_file_with(arena, file, regenerate_template(arena, file.old, fresh)));
    }
}

static bool refuse_existing(Arena *arena, const GeneratedFiles *generated, Error *error) {
    NameList existing = {0};
    if (generated->graph_path && path_exists(generated->graph_path))
        LIST_PUSH(arena, &existing, generated->graph_path);
    Map paths = generated->directory ? paths_by_adapter(arena, generated->directory) : (Map){0};
    VALUE_EACH_MEMBER (template, generated->directory ? generated->templates : NULL) {
        const char *path = map_get(&paths, template->key);
        path = path ? path : generated_template_path(arena, generated->directory, template->key);
        if (path_exists(path))
            LIST_PUSH(arena, &existing, path);
    }
    if (existing.count == 0)
        return true;
    size_t others = existing.count - 1;
    error_fail(
        error, "%s%s already exist%s, so nothing was written", text_quote(arena, existing.items[0]),
        others ? text_format(arena, " and %zu more file%s", others, text_plural(others)) : "",
        others ? "" : "s");
    return error_hint(error, "pass --force to update what is there");
}

bool generated_files_prepare(Arena *arena, const GeneratedFiles *generated, EditedFiles *files,
                             Error *error) {
    if (!generated->may_update && !refuse_existing(arena, generated, error))
        return false;
    const Value *graph = generated->graph;
    if (generated->graph_path) {
        EditedFile file = edited_file_open(arena, generated->graph_path, error);
        graph = regenerate_graph(arena, file.old, link_nodes(arena, &file, graph));
        LIST_PUSH(arena, files, edited_file_with(arena, file, graph));
    }
    if (generated->directory)
        add_templates(arena, generated, graph, files, error);
    return !error_failed(error);
}
