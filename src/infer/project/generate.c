/* Chooses the operations, and puts their nodes and the graph together. */
#include "infer/project/generate.h"

#include <stdlib.h>

#include "infer/project/generate_parts.h"
#include "infer/project/template_text.h"
#include "operation/tree.h"
#include "rpc/extensions.h"

GeneratedNode generate_node(Arena *arena, const OpenApiOperation *declared, Error *error) {
    const char *name = declared->entry->name;
    Operation *operation = ARENA_NEW(arena, Operation);
    *operation = (Operation){.declared = declared, .name = name};
    operation_grow_tree(arena, operation, TREE_FLAT);
    const Value *inputs = generate_inputs(arena, operation, error);
    Value *outputs = value_array(arena), *rules = value_object(arena);
    generate_outputs(arena, declared, outputs, rules);
    Value *node = document_node(arena, name, declared, inputs, outputs);
    return (GeneratedNode){.operation = declared,
                           .node = node,
                           .template = document_template(
                               arena, name, open_request_template(arena, operation), rules, NULL),
                           .tree = operation};
}

static bool has_id(const OpenApiEntry *entry, const char *id) {
    return text_equal(entry->id, id) || text_equal(entry->name, id);
}

static bool is_under(const OpenApiEntry *entry, const char *written) {
    String prefix = string_of(written + (written[0] == '/'));
    prefix.length -= string_ends_with(prefix, STRING("/"));
    const char *path = entry->path + (entry->path[0] == '/');
    return prefix.length == 0 ||
           (string_starts_with(string_of(path), prefix) && strchr("/?#", path[prefix.length]));
}

/* Returns whether any entry matches. */
static bool mark(const OpenApi *spec, bool (*matches)(const OpenApiEntry *, const char *),
                 const char *wanted, bool *chosen) {
    bool found = false;
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        if (matches(entry, wanted))
            chosen[entry->index] = found = true;
    return found;
}

static void refuse_filter(Arena *arena, const OpenApi *spec, const char *wanted, bool is_path,
                          Error *error) {
    error_fail(error, "no operation %s %s", is_path ? "is under the path" : "has the ID",
               text_quote(arena, wanted));
    NameList known = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        LIST_PUSH(arena, &known, is_path ? entry->path : entry->id ? entry->id : entry->name);
    const char *nearest = names_nearest(&known, string_of(wanted));
    if (nearest)
        error_hint(error, "did you mean %s?", text_quote(arena, nearest));
}

const bool *generate_choose(Arena *arena, const OpenApi *spec, const OperationFilter *filter,
                            Error *error) {
    bool *chosen = ARENA_ARRAY(arena, bool, spec->entries.count + 1);
    if (!filter->operations.count && !filter->paths.count)
        mark(spec, is_under, "/", chosen);
    LIST_EACH (const char *, id, &filter->operations)
        if (!mark(spec, has_id, *id, chosen))
            refuse_filter(arena, spec, *id, false, error);
    LIST_EACH (const char *, path, &filter->paths)
        if (!mark(spec, is_under, *path, chosen))
            refuse_filter(arena, spec, *path, true, error);
    return chosen;
}

/* Their templates would be one file on a file system that ignores case. */
static void check_case(Arena *arena, Map *ids, const OpenApiEntry *entry, Error *error) {
    String folded = string_lower(arena, string_of(entry->id));
    const char *other = map_get(ids, folded);
    map_put(arena, ids, folded, entry->id);
    if (!other || text_equal(other, entry->id))
        return;
    error_set(error, value_location(value_get(entry->source, "operationId")),
              "the operationIds %s and %s differ only in case", text_quote(arena, other),
              text_quote(arena, entry->id));
    error_hint(error, "rename one, or leave it out with --operation or --path");
}

static int compare_nodes(const void *a, const void *b) {
    return strcmp(((const GeneratedNode *)a)->operation->entry->name,
                  ((const GeneratedNode *)b)->operation->entry->name);
}

bool generate_nodes(Arena *arena, const OpenApi *spec, const OperationFilter *filter,
                    GeneratedNodes *nodes, Error *error) {
    size_t errors = error->error_count;
    const bool *chosen = generate_choose(arena, spec, filter, error);
    Map ids = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        if (chosen[entry->index] && entry->id)
            check_case(arena, &ids, entry, error);
    if (error->error_count > errors)
        return false;

    LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
        const OpenApiOperation *operation =
            chosen[entry->index] ? openapi_operation(spec, entry) : NULL;
        const Value *skip = operation ? entry_extension(entry, EXTENSION_SKIP) : NULL;
        if (skip)
            error_warn(error, NO_LOCATION, "%s is left out: %s", entry->name,
                       string_printable(arena, value_as_string(skip)));
        else if (operation && !operation->defect)
            LIST_PUSH(arena, nodes, generate_node(arena, operation, error));
    }
    openapi_warnings(spec, error);
    if (nodes->count > 1)
        qsort(nodes->items, nodes->count, sizeof *nodes->items, compare_nodes);
    return true;
}

Value *generate_graph(Arena *arena, const OpenApi *spec, const char *spec_path,
                      const GeneratedNodes *nodes) {
    Value *by_name = value_object(arena);
    bool is_rpc = spec_is_rpc(spec);
    LIST_EACH (const GeneratedNode, generated, nodes) {
        /* There is no OpenAPI file that it could be linked to. */
        if (is_rpc)
            value_set(arena, generated->node, STRING("oas"), NULL);
        value_add(arena, by_name, generated->operation->entry->name, generated->node);
    }
    Value *graph = document_graph(arena, spec, is_rpc ? NULL : spec_path, NULL, by_name);
    if (value_get(graph, "proto"))
        value_set(arena, graph, STRING("proto"), value_text(arena, spec_path));
    return graph;
}
