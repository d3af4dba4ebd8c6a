/* aat generate: writes a graph and templates from an OpenAPI document. */
#include <stdio.h>

#include "base/file.h"
#include "cli/frame/command.h"
#include "data/yaml.h"
#include "infer/project/generate.h"
#include "openapi/remote.h"
#include "project/decode.h"

typedef struct {
    const char *spec, *graph, *templates;
    OperationFilter filter;
    bool force, allow_remote_refs;
} GenerateOptions;

static const Option options[] = {
    {"oas", OPTION_PATH, offsetof(GenerateOptions, spec), "SPEC",
     "The Swagger 2.0 or OpenAPI 3 document, in YAML or JSON"},
    {"output-graph", OPTION_PATH, offsetof(GenerateOptions, graph), "FILE",
     "Where to write the graph; - prints it", .initial = "graph.yaml"},
    {"output-templates", OPTION_PATH, offsetof(GenerateOptions, templates), "DIR",
     "Where to write the templates", .initial = "templates"},
    {"operation", OPTION_LIST, offsetof(GenerateOptions, filter.operations), "ID",
     "Keep this operation"},
    {"path", OPTION_LIST, offsetof(GenerateOptions, filter.paths), "/PREFIX",
     "Keep the operations under this path"},
    {"force", OPTION_FLAG, offsetof(GenerateOptions, force), NULL, "Replace files that exist"},
    {"allow-remote-refs", OPTION_FLAG, offsetof(GenerateOptions, allow_remote_refs), NULL,
     "Fetch the URLs that the document's $refs name"},
    {0},
};

typedef struct {
    const char *path;
    String contents;
} File;

typedef LIST(File) Files;

static bool refuse_existing(Arena *arena, const Files *files, Error *error) {
    NameList existing = {0};
    LIST_EACH (const File, file, files)
        if (path_exists(file->path))
            LIST_PUSH(arena, &existing, file->path);
    if (existing.count == 0)
        return true;
    size_t others = existing.count - 1;
    error_fail(
        error, "%s%s already exist%s, so nothing was written", text_quote(arena, existing.items[0]),
        others ? text_format(arena, " and %zu more file%s", others, text_plural(others)) : "",
        others ? "" : "s");
    return error_hint(error, "pass --force to replace what is there");
}

static bool write_files(const Invocation *invocation, const Files *files, bool with_templates) {
    const GenerateOptions *flags = invocation->options;
    if (!flags->force && !refuse_existing(invocation->arena, files, invocation->error))
        return false;
    if (with_templates && !directory_create(flags->templates, invocation->error))
        return false;
    LIST_EACH (const File, file, files)
        if (!file_write(file->path, file->contents, 0666, invocation->error))
            return false;
    return true;
}

static String graph_text(const Invocation *invocation, const OpenApi *spec,
                         const GeneratedNodes *nodes) {
    Arena *arena = invocation->arena;
    const GenerateOptions *flags = invocation->options;
    const char *spec_path = path_relative(arena, path_directory(arena, flags->graph), flags->spec);
    String text = yaml_encode(arena, generate_graph(arena, spec, spec_path, nodes));
    if (text.length > PROJECT_FILE_LIMIT) {
        error_warn(invocation->error, NO_LOCATION,
                   "the graph is larger than the %zu MB that a project file may be",
                   PROJECT_FILE_LIMIT / MEGABYTE);
        error_hint(invocation->error, "choose a part of the API with --path or --operation");
    }
    return text;
}

static void summarize(const Invocation *invocation, const OpenApi *spec, size_t count,
                      bool with_templates, FILE *out) {
    Arena *arena = invocation->arena;
    const GenerateOptions *flags = invocation->options;
    if (*spec->base_path)
        fprintf(out, "The paths are relative to %s: end the environment's apiBaseUrl with it\n",
                string_printable(arena, string_of(spec->base_path)));
    fprintf(out, "Generated %zu nodes", count);
    if (with_templates)
        fprintf(out, ", %zu templates written to %s", count,
                string_printable(arena, string_of(flags->templates)));
    fputc('\n', out);
}

static ExitCode generate(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const GenerateOptions *flags = invocation->options;
    if (!flags->spec)
        return invocation_fail(invocation, "--oas is required: it names the OpenAPI document");
    const OpenApi *spec = openapi_load(
        arena, flags->spec, flags->allow_remote_refs ? remote_fetcher() : NULL, invocation->error);
    GeneratedNodes nodes = {0};
    if (!spec || !generate_nodes(arena, spec, &flags->filter, &nodes, invocation->error))
        return EXIT_ERROR;
    if (nodes.count == 0)
        error_warn(invocation->error, NO_LOCATION, "%s has no operation that can be called",
                   text_quote(arena, flags->spec));

    bool prints = text_equal(flags->graph, "-");
    bool with_templates = !prints || invocation_has(invocation, "output-templates");
    String graph = graph_text(invocation, spec, &nodes);
    Files files = {0};
    if (!prints)
        LIST_PUSH(arena, &files, (File){flags->graph, graph});
    for (size_t i = 0; with_templates && i < nodes.count; i++) {
        const char *name = text_format(arena, "%s.yaml", nodes.items[i].operation->entry->name);
        LIST_PUSH(arena, &files,
                  (File){path_join(arena, flags->templates, name),
                         yaml_encode(arena, nodes.items[i].template)});
    }
    if (!write_files(invocation, &files, with_templates))
        return EXIT_ERROR;
    invocation_print_problems(invocation);
    if (prints)
        command_print(graph);
    summarize(invocation, spec, nodes.count, with_templates, prints ? stderr : stdout);
    return EXIT_OK;
}

const Command command_generate = {
    .name = "generate",
    .summary = "Write a graph and templates from an OpenAPI document",
    .description = "Each operation becomes a node and a template, with the document's types, "
                   "enums, bounds, patterns, defaults and examples. Servers and security are left "
                   "to the environment file, and the wiring between nodes to you.",
    .example = "aat generate --oas openapi.yaml\n"
               "# Look at a part of a large API\n"
               "aat generate --oas openapi.yaml --path /orders --output-graph -",
    .groups = {{options}},
    .options_size = sizeof(GenerateOptions),
    .run = generate,
};
