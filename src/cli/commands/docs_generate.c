/* aat docs generate: describes a graph in Markdown. */
#include <stdio.h>

#include "base/file.h"
#include "cli/options/project_options.h"
#include "project/docs/graph_docs.h"

typedef struct {
    PathFlags paths;
    const char *title, *node_docs, *output;
    bool split;
} DocsOptions;

static const Option options[] = {
    {"graph", OPTION_PATH, offsetof(DocsOptions, paths.graph), "FILE",
     "The graph file, in place of the manifest's"},
    {"domain", OPTION_PATH, offsetof(DocsOptions, paths.domain), "FILE",
     "The domain file, in place of the manifest's"},
    {"title", OPTION_TEXT, offsetof(DocsOptions, title), "TEXT",
     "The heading, in place of the graph's title"},
    {"node-docs", OPTION_PATH, offsetof(DocsOptions, node_docs), "DIR",
     "Merge in each <node>.md from here; by default the manifest's docs, else docs/nodes"},
    {"output", OPTION_PATH, offsetof(DocsOptions, output), "PATH",
     "Where to write, or - to print; by default workflow.md, or docs/api with --split"},
    {"split", OPTION_FLAG, offsetof(DocsOptions, split), NULL,
     "Write index.md and a page for each node"},
    {0},
};

static bool read_notes(const Invocation *invocation, const char *directory, DocsRequest *request) {
    Arena *arena = invocation->arena;
    String *notes = ARENA_ARRAY(arena, String, request->graph->nodes.count);
    LIST_EACH (Node *const, node, &request->graph->nodes) {
        const char *path = path_join(arena, directory, node_docs_file_name(arena, *node));
        const Source *source = path_exists(path)
                                   ? source_read(arena, path, PROJECT_FILE_LIMIT, invocation->error)
                                   : NULL;
        notes[(*node)->index] = source ? source->text : STRING("");
    }
    request->notes = notes;
    return !error_failed(invocation->error);
}

static bool load(const Invocation *invocation, const Manifest *manifest, DocsRequest *request) {
    Arena *arena = invocation->arena;
    Error *error = invocation->error;
    if (!manifest->graph)
        return manifest_lacks(manifest, "graph", "--graph", error);
    request->graph = graph_load(arena, manifest->graph, error);
    request->domain = manifest->domain ? domain_load(arena, manifest->domain, error) : NULL;
    if (error_failed(error))
        return false;
    /* Showing the files' warnings is the job of validation. */
    error_truncate(error, 0);
    return true;
}

static ExitCode write_pages(const Invocation *invocation, const DocsRequest *request,
                            const char *output) {
    Arena *arena = invocation->arena;
    DocsPages pages = graph_docs(arena, request);
    if (text_equal(output, "-")) {
        command_print(pages.items[0].text);
        return EXIT_OK;
    }
    LIST_EACH (const DocsPage, page, &pages)
        if (!file_write(request->split ? path_join(arena, output, page->path) : output, page->text,
                        0666, invocation->error))
            return EXIT_ERROR;
    size_t count = request->graph->nodes.count;
    printf("Documentation of %zu node%s written to %s\n", count, text_plural(count),
           text_printable(arena, output));
    return EXIT_OK;
}

static ExitCode generate_docs(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const DocsOptions *flags = invocation->options;
    const char *output = flags->output ? flags->output : flags->split ? "docs/api" : "workflow.md";
    if (flags->split && text_equal(output, "-"))
        return invocation_fail(invocation, "--split writes a directory, so --output cannot be -");
    if (flags->node_docs && !path_is_directory(flags->node_docs))
        return invocation_fail(invocation, "--node-docs: %s is not a directory",
                               text_quote(arena, flags->node_docs));

    Manifest manifest;
    DocsRequest request = {.title = flags->title, .split = flags->split};
    if (!manifest_find(arena, &flags->paths, &manifest, invocation->error) ||
        !load(invocation, &manifest, &request))
        return EXIT_ERROR;
    const char *notes = flags->node_docs ? flags->node_docs
                        : manifest.docs  ? manifest.docs
                                         : "docs/nodes";
    if (flags->split && text_equal(path_absolute(arena, notes),
                                   path_absolute(arena, path_join(arena, output, "nodes"))))
        return invocation_fail(
            invocation, "the nodes' pages would replace the notes in %s: choose another --output",
            text_quote(arena, notes));
    return read_notes(invocation, notes, &request) ? write_pages(invocation, &request, output)
                                                   : EXIT_ERROR;
}

const Command command_docs_generate = {
    .name = "docs generate",
    .summary = "Describe the graph in Markdown",
    .description = "Writes a Mermaid diagram, the workflows, the entry points, every node in "
                   "dependency order with its inputs' defaults and constraints, and the cleanups.",
    .example = "aat docs generate --output -\n"
               "# A page for each node, in docs/api\n"
               "aat docs generate --split",
    .groups = {{manifest_options, offsetof(DocsOptions, paths)}, {options}},
    .options_size = sizeof(DocsOptions),
    .run = generate_docs,
};
