/* Chooses the operations, and puts their nodes and the graph together. */
#include <stdlib.h>

#include "base/utf8.h"
#include "infer/project/generate_parts.h"

enum { NAME_LIMIT = 200 };

void generator_warn(const Generator *generator, const char *format, ...) {
    const OpenApiEntry *entry = generator->operation->entry;
    va_list arguments;
    va_start(arguments, format);
    error_warn(generator->error, NO_LOCATION, "%s: %s", entry->name,
               text_format_list(generator->arena, format, arguments));
    va_end(arguments);
}

const char *generate_name(Arena *arena, Map *taken, String written, const char *qualifier) {
    bool is_list = string_ends_with(written, STRING("[]"));
    Buffer stem = {.arena = arena};
    bool gap = false;
    for (size_t i = 0; i < written.length && stem.length < NAME_LIMIT; i++) {
        char c = written.bytes[i];
        bool kept = ascii_is_letter(c) || ascii_is_digit(c) || c == '_' || c == '-';
        if (kept && gap && stem.length)
            buffer_add_byte(&stem, '_');
        if (kept)
            buffer_add_byte(&stem, c);
        gap = !kept;
    }
    const char *base = stem.length ? buffer_text(&stem) : qualifier;
    const char *name = text_format(arena, "%s%s", base, is_list ? "[]" : "");
    if (map_get_text(taken, name))
        name = text_format(arena, "%s_%s", base, qualifier);
    size_t *uses = map_get_text(taken, name);
    while (uses && map_get_text(taken, name))
        name = text_format(arena, "%s_%s_%zu", base, qualifier, ++*uses + 1);
    map_put_text(arena, taken, name, ARENA_NEW(arena, size_t));
    return name;
}

const char *generate_prose(Arena *arena, String description) {
    String text = string_replace(arena, string_trim(description), STRING("\r"), STRING(""));
    text = string_trim(string_slice(text, 0, string_find(text, STRING("\n\n"), 0)));
    return string_to_text(arena, utf8_repair(arena, text));
}

static const Value *link_to(Arena *arena, const OpenApi *spec, const OpenApiEntry *entry) {
    Value *link = value_object(arena);
    if (openapi_find(spec, entry->id) == entry) {
        value_add_text(arena, link, "operationId", entry->id);
    } else {
        value_add_text(arena, link, "method", entry->method);
        value_add_text(arena, link, "path", entry->path);
    }
    return link;
}

GeneratedNode generate_node(Arena *arena, const OpenApi *spec, const OpenApiOperation *operation,
                            Error *error) {
    const OpenApiEntry *entry = operation->entry;
    Generator generator = {arena, operation, openapi_preferred_media(&operation->body),
                           .error = error};
    generate_choose_inputs(&generator);

    Value *node = value_object(arena);
    value_add_text(arena, node, "adapter", entry->name);
    value_add_text(
        arena, node, "description",
        generate_prose(arena, entry->summary.length ? entry->summary : entry->description));
    value_add(arena, node, "tags", entry->tags.count ? value_names(arena, &entry->tags) : NULL);
    value_add(arena, node, "oas", link_to(arena, spec, entry));
    Value *inputs = value_array(arena);
    LIST_EACH (const GeneratedInput, input, &generator.inputs)
        value_push(arena, inputs, generate_input(&generator, input));
    value_add(arena, node, "inputs", inputs->count ? inputs : NULL);

    Value *template = value_object(arena);
    value_add_text(arena, template, "adapter", entry->name);
    value_add(arena, template, "request", generate_request(&generator));
    generate_outputs(&generator, node, template);
    return (GeneratedNode){operation, node, template, generator.inputs};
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

/* One flag for each entry. */
static const bool *choose(Arena *arena, const OpenApi *spec, const OperationFilter *filter,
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
    const bool *chosen = choose(arena, spec, filter, error);
    Map ids = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        if (chosen[entry->index] && entry->id)
            check_case(arena, &ids, entry, error);
    if (error->error_count > errors)
        return false;

    LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
        const OpenApiOperation *operation =
            chosen[entry->index] ? openapi_operation(spec, entry) : NULL;
        if (operation && !operation->defect)
            LIST_PUSH(arena, nodes, generate_node(arena, spec, operation, error));
    }
    openapi_warnings(spec, error);
    if (nodes->count > 1)
        qsort(nodes->items, nodes->count, sizeof *nodes->items, compare_nodes);
    return true;
}

Value *generate_graph(Arena *arena, const OpenApi *spec, const char *spec_path,
                      const GeneratedNodes *nodes) {
    Value *graph = value_object(arena);
    value_add_text(arena, graph, "version", "1.0.0");
    value_add_text(arena, graph, "title", generate_prose(arena, spec->title));
    value_add_text(arena, graph, "oas", spec_path);
    Value *by_name = value_object(arena);
    LIST_EACH (const GeneratedNode, generated, nodes)
        value_add(arena, by_name, generated->operation->entry->name, generated->node);
    value_add(arena, graph, "nodes", by_name);
    return graph;
}
