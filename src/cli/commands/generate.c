/* aat generate: writes a graph and templates from an OpenAPI document. */
#include <stdio.h>

#include "base/file.h"
#include "cli/frame/command.h"
#include "data/yaml.h"
#include "infer/project/generate.h"
#include "infer/sync/lock.h"
#include "openapi/remote.h"
#include "project/decode.h"
#include "project/generated_files.h"
#include "rpc/source.h"

typedef struct {
    const char *spec, *graph, *templates;
    OperationFilter filter;
    NameList proto_paths;
    bool force, allow_remote_refs;
} GenerateOptions;

static const Option options[] = {
    {"oas", OPTION_PATH, offsetof(GenerateOptions, spec), "SPEC",
     "The Swagger 2.0 or OpenAPI 3 document, in YAML or JSON; or a .proto file, a descriptor set "
     "or a GraphQL schema"},
    {"proto-path", OPTION_REPEATED, offsetof(GenerateOptions, proto_paths), "DIR",
     "Look here too for the imports of a .proto file"},
    {"output-graph", OPTION_PATH, offsetof(GenerateOptions, graph), "FILE",
     "Where to write the graph; - prints it", .initial = "graph.yaml"},
    {"output-templates", OPTION_PATH, offsetof(GenerateOptions, templates), "DIR",
     "Where to write the templates", .initial = "templates"},
    {"operation", OPTION_LIST, offsetof(GenerateOptions, filter.operations), "ID",
     "Keep this operation"},
    {"path", OPTION_LIST, offsetof(GenerateOptions, filter.paths), "/PREFIX",
     "Keep the operations under this path"},
    {"force", OPTION_FLAG, offsetof(GenerateOptions, force), NULL,
     "Update the files that exist, keeping what you added to them"},
    {"allow-remote-refs", OPTION_FLAG, offsetof(GenerateOptions, allow_remote_refs), NULL,
     "Fetch the URLs that the document's $refs name"},
    {0},
};

static String graph_text(const Invocation *invocation, const Value *graph) {
    String text = yaml_encode(invocation->arena, graph);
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
                text_printable(arena, spec->base_path));
    fprintf(out, "Generated %zu nodes", count);
    if (with_templates)
        fprintf(out, ", %zu templates written to %s", count,
                text_printable(arena, flags->templates));
    fputc('\n', out);
}

static ExitCode generate(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const GenerateOptions *flags = invocation->options;
    if (!flags->spec)
        return invocation_fail(invocation, "--oas is required: it names the OpenAPI document");
    String text;
    const OpenApi *spec =
        source_load(arena, flags->spec, &flags->proto_paths,
                    flags->allow_remote_refs ? remote_fetcher() : NULL, &text, invocation->error);
    GeneratedNodes nodes = {0};
    if (!spec || !generate_nodes(arena, spec, &flags->filter, &nodes, invocation->error))
        return EXIT_ERROR;
    if (nodes.count == 0)
        error_warn(invocation->error, NO_LOCATION, "%s has no operation that can be called",
                   text_quote(arena, flags->spec));

    bool prints = text_equal(flags->graph, "-");
    bool with_templates = !prints || invocation_has(invocation, "output-templates");
    const char *spec_path = path_relative(arena, path_directory(arena, flags->graph), flags->spec);
    Value *templates = value_object(arena);
    LIST_EACH (const GeneratedNode, node, &nodes)
        value_add(arena, templates, node->operation->entry->name, node->template);
    GeneratedFiles files = {.graph = generate_graph(arena, spec, spec_path, &nodes),
                            .templates = templates,
                            .graph_path = prints ? NULL : flags->graph,
                            .directory = with_templates ? flags->templates : NULL,
                            .may_update = flags->force};
    String graph = graph_text(invocation, files.graph);
    NameList backups = {0};
    EditedFiles edited = {0};
    if (!generated_files_prepare(arena, &files, &edited, invocation->error))
        return EXIT_ERROR;
    if (!prints && path_is_yaml(flags->graph))
        LIST_PUSH(arena, &edited, lock_after_generating(arena, flags->graph, spec, &nodes));
    if ((with_templates && !directory_create(flags->templates, invocation->error)) ||
        !edited_files_write(arena, &edited, &backups, invocation->error))
        return EXIT_ERROR;
    invocation_print_problems(invocation);
    if (prints)
        command_print(graph);
    LIST_EACH (const char *const, path, &backups)
        fprintf(prints ? stderr : stdout,
                "Lines were replaced, so the earlier file is kept as %s\n",
                text_printable(arena, *path));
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
