#include <stdio.h>

#include "base/file.h"
#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "report/archive/bundle.h"

static ExitCode export(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Archive archive;
    if (!archive_argument(invocation, invocation->options, invocation_argument(invocation, 0),
                          &archive))
        return EXIT_ERROR;
    const char *extension = bundle_extension(&archive);
    const char *path = invocation_argument(invocation, 1);
    if (!path || path_is_directory(path))
        path = path_join(arena, path ? path : ".",
                         text_format(arena, "%s%s", archive.name, extension));
    if (!string_is_fold(string_of(path_extension(path)), extension))
        return invocation_fail(invocation, "%s is a %s, so the file's name must end in %s",
                               archive.name, archive.is_batch ? "batch" : "run", extension);
    if (!bundle_export(arena, &archive, path, invocation->error))
        return EXIT_ERROR;
    printf("Exported %s\n", path);
    return EXIT_OK;
}

const Command command_export = {
    .name = "export",
    .arguments = "<ref> [file]",
    .summary = "Pack a run as an .aar, or a batch as an .aab",
    .description = ARCHIVE_REFERENCE_HELP " The file is a zip, by default named after the run.",
    .example = "aat export latest checkout-500.aar",
    .groups = {{archive_path_options}},
    .options_size = sizeof(PathFlags),
    .run = export,
};
