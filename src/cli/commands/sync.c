/* aat sync: brings a project up to date with its spec. */
#include "infer/sync/sync.h"

#include <stdio.h>

#include "base/file.h"
#include "cli/options/project_options.h"
#include "openapi/remote.h"

typedef struct {
    PathFlags paths;
    SyncOptions sync;
    bool check, allow_remote_refs;
} SyncCommand;

static const Option options[] = {
    {"oas", OPTION_PATH, offsetof(SyncCommand, sync.spec), "SPEC",
     "The newer spec, of any kind that aat generate takes; by default the one that the graph "
     "names"},
    {"check", OPTION_FLAG, offsetof(SyncCommand, check), NULL,
     "Write nothing, and exit with 1 if the project has drifted"},
    {"operation", OPTION_LIST, offsetof(SyncCommand, sync.filter.operations), "ID",
     "Add a node for this operation, and for no other"},
    {"path", OPTION_LIST, offsetof(SyncCommand, sync.filter.paths), "/PREFIX",
     "The same for the operations under this path"},
    {"no-new-nodes", OPTION_FLAG, offsetof(SyncCommand, sync.adds_no_nodes), NULL,
     "Only update the nodes that there are"},
    {"proto-path", OPTION_REPEATED, offsetof(SyncCommand, sync.proto_paths), "DIR",
     "Look here too for the imports of a .proto file"},
    {"allow-remote-refs", OPTION_FLAG, offsetof(SyncCommand, allow_remote_refs), NULL,
     "Fetch the URLs that the spec's $refs name"},
    {"graph", OPTION_PATH, offsetof(SyncCommand, paths.graph), "FILE",
     "The graph file, in place of the manifest's"},
    {"templates", OPTION_PATH, offsetof(SyncCommand, paths.templates), "DIR",
     "The template directory, in place of the manifest's"},
    {0},
};

/* Returns how many there are. */
static size_t print_changes(Arena *arena, const Changes *changes, ChangeKind kind,
                            const char *heading) {
    size_t count = 0;
    LIST_EACH (const Change, change, changes) {
        if (change->kind != kind)
            continue;
        if (count++ == 0)
            printf("%s:\n", heading);
        printf("  %s: %s\n", text_printable(arena, change->subject),
               text_printable(arena, change->text));
    }
    return count;
}

static Project *load_project(const Invocation *invocation, const PathFlags *paths) {
    Manifest manifest;
    if (!manifest_find(invocation->arena, paths, &manifest, invocation->error))
        return NULL;
    /* What `aat generate` leaves has no manifest yet. */
    if (!manifest.path && !manifest.graph && path_exists("graph.yaml"))
        manifest.graph = "graph.yaml";
    if (!manifest.path && !manifest.templates && path_exists("templates"))
        manifest.templates = "templates";
    return project_load(invocation->arena, &manifest, NULL, invocation->error);
}

static ExitCode run(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    SyncCommand *command = invocation->options;
    command->sync.remote = command->allow_remote_refs ? remote_fetcher() : NULL;
    Project *project = load_project(invocation, &command->paths);
    SyncResult result = {0};
    NameList backups = {0};
    if (!project || !sync_project(project, &command->sync, &result, invocation->error) ||
        (!command->check && !edited_files_write(arena, &result.files, &backups, invocation->error)))
        return EXIT_ERROR;
    invocation_print_problems(invocation);
    size_t made = print_changes(arena, &result.changes, CHANGE_MADE,
                                command->check ? "aat sync would change" : "Changed");
    print_changes(arena, &result.changes, CHANGE_NOTE, "Notes");
    size_t left = print_changes(arena, &result.changes, CHANGE_LEFT, "Left to you");
    if (backups.count > 0)
        printf("Lines were replaced, so the earlier files are kept as %s\n",
               text_printable(arena, names_join(arena, &backups, ", ")));
    bool has_drifted = left > 0 || (command->check && made > 0);
    printf("The project %s %s\n", has_drifted ? "differs from" : "agrees with",
           text_printable(arena, result.spec));
    return command->check && has_drifted ? EXIT_FAILED : EXIT_OK;
}

const Command command_sync = {
    .name = "sync",
    .summary = "Bring a project up to date with its spec, and keep your edits",
    .description =
        "A new operation gets a node. A node follows its operation's route, fields, types, bounds "
        "and answer, where the spec has changed them since the project was generated, saved or "
        "last brought up to date. Your defaults, wiring, transforms and comments stay, and so does "
        "a node whose operation is gone. What it cannot do safely it lists for you.\n\n"
        "Exits with 0, or with 2 if a file cannot be read. With --check it exits with 1 if there "
        "is anything to change.",
    .example = "aat sync --oas ../openapi.yaml\n"
               "# In CI\n"
               "aat sync --oas ../openapi.yaml --check",
    .groups = {{options}, {manifest_options, offsetof(SyncCommand, paths)}},
    .options_size = sizeof(SyncCommand),
    .run = run,
};
