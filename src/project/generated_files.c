#include "project/generated_files.h"

#include <sys/stat.h>

#include "base/file.h"
#include "data/yaml.h"
#include "data/yaml_update.h"
#include "project/decode.h"
#include "project/regenerate.h"

typedef struct {
    const char *path;
    const Source *source; /* NULL for a new file */
    const Value *old;     /* NULL unless it holds a mapping */
    String contents;      /* to be written */
} File;

typedef LIST(File) Files;

static File open_file(Arena *arena, const char *path, Error *error) {
    File file = {.path = path};
    /* A device or a pipe is written to, and has nothing to keep. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return file;
    file.source = source_read(arena, path, PROJECT_FILE_LIMIT, error);
    const Value *old = file.source ? yaml_parse(arena, file.source, YAML_STRICT, error) : NULL;
    file.old = value_is(old, VALUE_OBJECT) ? old : NULL;
    return file;
}

static File with_document(Arena *arena, File file, const Value *document) {
    file.contents = file.old ? yaml_update(arena, file.source, file.old, document)
                             : yaml_encode(arena, document);
    return file;
}

static Value *with_member(Arena *arena, const Value *object, String key, const Value *value) {
    Value *copy = value_copy_shallow(arena, object);
    value_set(arena, copy, key, value);
    return copy;
}

/* In a graph that is linked to another document, each node names its own. */
static const Value *link_nodes(Arena *arena, const File *file, const Value *graph) {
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
        const Value *adapter = value_get(open_file(arena, *path, &ignored).old, "adapter");
        if (adapter)
            map_put(arena, &found, value_spelling(adapter), *path);
    }
    return found;
}

static const char *usual_path(Arena *arena, const char *directory, String node) {
    return path_join(arena, directory, text_format(arena, "%s.yaml", string_to_text(arena, node)));
}

static void add_templates(Arena *arena, const GeneratedFiles *generated, const Value *graph,
                          Files *files, Error *error) {
    Map paths = paths_by_adapter(arena, generated->directory);
    VALUE_EACH_MEMBER (template, generated->templates) {
        const Value *node = value_lookup(value_get(graph, "nodes"), template->key);
        const Value *adapter = value_get(node, "adapter");
        const char *path = map_get(&paths, value_spelling(adapter));
        File file = open_file(
            arena, path ? path : usual_path(arena, generated->directory, template->key), error);
        const Value *other = path ? NULL : value_get(file.old, "adapter");
        if (other) {
            error_set(error, other->location, "this file is in the way of the template for %s",
                      string_quote(arena, template->key));
            error_hint(error, "rename the file");
        }
        const Value *fresh = with_member(arena, template->value, STRING("adapter"), adapter);
        LIST_PUSH(arena, files,
                  with_document(arena, file, regenerate_template(arena, file.old, fresh)));
    }
}

static bool refuse_existing(Arena *arena, const GeneratedFiles *generated, Error *error) {
    NameList existing = {0};
    if (generated->graph_path && path_exists(generated->graph_path))
        LIST_PUSH(arena, &existing, generated->graph_path);
    Map paths = generated->directory ? paths_by_adapter(arena, generated->directory) : (Map){0};
    VALUE_EACH_MEMBER (template, generated->directory ? generated->templates : NULL) {
        const char *path = map_get(&paths, template->key);
        path = path ? path : usual_path(arena, generated->directory, template->key);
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

/* Whether all the lines of `old` are in `new`, in their order. */
static bool keeps_every_line(String old, String new) {
    for (String line, other; string_next_piece(&old, '\n', &line);) {
        bool is_kept = line.length == 0;
        while (!is_kept && string_next_piece(&new, '\n', &other))
            is_kept = string_equal(line, other);
        if (!is_kept)
            return false;
    }
    return true;
}

/* The name is no YAML file's, so that the copy of a template is not loaded. */
static bool back_up(Arena *arena, const File *file, NameList *backups, Error *error) {
    const char *path = text_format(arena, "%s.bak", file->path);
    for (size_t number = 2; path_exists(path); number++)
        path = text_format(arena, "%s.bak%zu", file->path, number);
    LIST_PUSH(arena, backups, path);
    return file_write(path, file->source->text, 0666, error);
}

bool generated_files_write(Arena *arena, const GeneratedFiles *generated, NameList *backups,
                           Error *error) {
    if (!generated->may_update && !refuse_existing(arena, generated, error))
        return false;
    Files files = {0};
    const Value *graph = generated->graph;
    if (generated->graph_path) {
        File file = open_file(arena, generated->graph_path, error);
        graph = regenerate_graph(arena, file.old, link_nodes(arena, &file, graph));
        LIST_PUSH(arena, &files, with_document(arena, file, graph));
    }
    if (generated->directory)
        add_templates(arena, generated, graph, &files, error);
    if (error_failed(error) ||
        (generated->directory && !directory_create(generated->directory, error)))
        return false;
    LIST_EACH (const File, file, &files) {
        String old = file->source ? file->source->text : STRING("");
        if (string_equal(old, file->contents))
            continue;
        if ((!keeps_every_line(old, file->contents) && !back_up(arena, file, backups, error)) ||
            !file_write(file->path, file->contents, 0666, error))
            return false;
    }
    return true;
}
