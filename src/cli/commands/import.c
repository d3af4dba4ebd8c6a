#include <stdio.h>

#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "report/archive/bundle.h"

typedef struct {
    PathFlags paths;
    const char *name;
} ImportFlags;

static const Option options[] = {
    {"name", OPTION_TEXT, offsetof(ImportFlags, name), "NAME",
     "The name to keep it under; by default the file's"},
    {0},
};

static ExitCode import(const Invocation *invocation) {
    const ImportFlags *flags = invocation->options;
    const char *root = archive_root(invocation, &flags->paths);
    Archive archive;
    if (!root || !bundle_import(invocation->arena, invocation_argument(invocation, 0), root,
                                flags->name, &archive, invocation->error))
        return EXIT_ERROR;
    printf("Imported the %s as %s\n", archive.is_batch ? "batch" : "run", archive.directory);
    return EXIT_OK;
}

const Command command_import = {
    .name = "import",
    .arguments = "<file>",
    .summary = "Unpack an .aar or .aab into the archive directory",
    .description = "`run clean` leaves what was imported alone.",
    .example = "aat import nightly.aab --name release-4",
    .groups = {{options}, {archive_path_options, offsetof(ImportFlags, paths)}},
    .options_size = sizeof(ImportFlags),
    .run = import,
};
