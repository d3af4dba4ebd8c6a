#include "infer/sync/lock.h"

#include "base/file.h"
#include "data/json.h"
#include "infer/sync/match.h"

#define ABOUT "By this file aat tells your edits from what it wrote. Commit it; do not edit it."

const char *lock_path(Arena *arena, const char *graph_path) {
    return text_format(arena, "%s.lock", path_without_extension(arena, graph_path));
}

bool lock_read(Arena *arena, const char *graph_path, Lock *lock, Error *error) {
    const char *path = lock_path(arena, graph_path);
    if (!path_exists(path))
        return false;
    const Source *source = source_read(arena, path, OPENAPI_SIZE_LIMIT, error);
    const Value *document = source ? json_parse_source(arena, source, error) : NULL;
    if (!value_is(value_get(document, "nodes"), VALUE_OBJECT)) {
        if (document)
            error_set(error, document->location, "this is no lock file of aat's");
        return error_hint(error, "restore it from version control, or delete it");
    }
    VALUE_EACH_ITEM (name, value_get(document, "operations"))
        map_put(arena, &lock->operations, value_as_string(name), name);
    VALUE_EACH_MEMBER (node, value_get(document, "nodes"))
        map_put(arena, &lock->outlines, node->key, node->value);
    VALUE_EACH_MEMBER (part, value_get(document, "saved"))
        map_put(arena, &lock->saved, part->key, part->value);
    return true;
}

void lock_add_operations(Arena *arena, Lock *lock, const OpenApi *spec) {
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        map_put_text(arena, &lock->operations, entry->name, entry);
}

/* One line for each name and each node, in their order, so that two branches merge. */
static void write_lines(Buffer *out, const Map *map, bool with_values) {
    NameList lines = {0};
    MAP_EACH (entry, map) {
        Buffer line = {.arena = out->arena};
        json_write_string(&line, entry->key, JSON_VALID_UTF8);
        if (with_values) {
            buffer_add_text(&line, ": ");
            json_write(&line, entry->value, JSON_VALID_UTF8);
        }
        if (entry->value)
            LIST_PUSH(out->arena, &lines, buffer_text(&line));
    }
    names_sort(&lines);
    buffer_add_text(out, names_join(out->arena, &lines, ",\n"));
}

EditedFile lock_file(Arena *arena, const char *graph_path, const Lock *lock) {
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "{\"about\": \"" ABOUT "\",\n\"operations\": [\n");
    write_lines(&out, &lock->operations, false);
    buffer_add_text(&out, "\n],\n\"nodes\": {\n");
    write_lines(&out, &lock->outlines, true);
    buffer_add_text(&out, "\n},\n\"saved\": {\n");
    write_lines(&out, &lock->saved, true);
    buffer_add_text(&out, "\n}}\n");
    const char *path = lock_path(arena, graph_path);
    return (EditedFile){.path = path,
                        .source =
                            source_read(arena, path, OPENAPI_SIZE_LIMIT, &(Error){.arena = arena}),
                        .contents = buffer_string(&out),
                        .is_ours = true};
}

EditedFile lock_after_generating(Arena *arena, const char *graph_path, const OpenApi *spec,
                                 const GeneratedNodes *nodes) {
    Lock lock = {0};
    /* In a project that goes on, an operation that was not asked for is still new. */
    if (!lock_read(arena, graph_path, &lock, &(Error){.arena = arena}))
        lock_add_operations(arena, &lock, spec);
    LIST_EACH (const GeneratedNode, node, nodes) {
        Match match = match_generated(arena, node);
        map_put_text(arena, &lock.operations, node->operation->entry->name, node);
        map_put_text(arena, &lock.outlines, node->operation->entry->name,
                     outline_of(arena, &match));
    }
    return lock_file(arena, graph_path, &lock);
}
