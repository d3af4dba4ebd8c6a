#include "infer/project/documents.h"

#include "base/utf8.h"
#include "rpc/extensions.h"

enum { NAME_LIMIT = 200 };

const char *document_name(Arena *arena, Map *taken, String written, const char *qualifier) {
    bool is_list = string_ends_with(written, STRING("[]"));
    Buffer stem = {.arena = arena};
    bool gap = false;
    for (size_t i = 0; i < written.length && stem.length < NAME_LIMIT; i++) {
        char c = written.bytes[i];
        bool kept = ascii_is_word(c, "_-");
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

const char *document_prose(Arena *arena, String description) {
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

Value *document_declaration(Arena *arena, const char *name, const char *type) {
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "name", name);
    value_add_text(arena, entry, "type", type);
    return entry;
}

Value *document_node(Arena *arena, const char *name, const OpenApiOperation *operation,
                     const Value *inputs, const Value *outputs) {
    const OpenApiEntry *entry = operation->entry;
    Value *node = value_object(arena);
    value_add_text(arena, node, "adapter", name);
    value_add_text(
        arena, node, "description",
        document_prose(arena, entry->summary.length ? entry->summary : entry->description));
    value_add_names(arena, node, "tags", &entry->tags);
    value_add(arena, node, "oas", link_to(arena, operation->spec, entry));
    value_add_filled(arena, node, "inputs", inputs);
    value_add_filled(arena, node, "outputs", outputs);
    return node;
}

Value *document_template(Arena *arena, const char *name, const Value *request, const Value *rules,
                         const char *transform) {
    Value *template = value_object(arena), *response = value_object(arena);
    value_add_filled(arena, response, "extract", rules);
    value_add_text(arena, response, "transform", transform);
    value_add_text(arena, template, "adapter", name);
    value_add_text(arena, template, "protocol", value_get(request, "rpc") ? "grpc" : NULL);
    value_add(arena, template, "request", request);
    value_add_filled(arena, template, "response", response);
    return template;
}

Value *document_graph(Arena *arena, const OpenApi *spec, const char *spec_path,
                      const Value *error_rules, const Value *nodes) {
    Value *graph = value_object(arena);
    value_add_text(arena, graph, "version", "1.0.0");
    value_add_text(arena, graph, "title", document_prose(arena, spec->title));
    value_add_text(arena, graph, "oas", spec_path);
    value_add(arena, graph, "proto", value_get(spec->root, EXTENSION_PROTO));
    value_add(arena, graph, "errorDetection", error_rules);
    value_add(arena, graph, "nodes", nodes);
    return graph;
}
