#include <stdio.h>

#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "report/archive/upkeep.h"

static ExitCode rebuild(const Invocation *invocation) {
    const char *root = archive_root(invocation, invocation->options);
    if (!root)
        return EXIT_ERROR;
    size_t count = archive_rebuild_summaries(invocation->arena, root, invocation->error);
    printf("Rebuilt %zu summar%s in %s\n", count, count == 1 ? "y" : "ies", root);
    return error_failed(invocation->error) ? EXIT_ERROR : EXIT_OK;
}

const Command command_run_rebuild_summaries = {
    .name = "run rebuild-summaries",
    .summary = "Write every summary.json anew from its archive",
    .description = "Runs in batches count. A damaged archive is named, and the others are done.",
    .example = "aat run rebuild-summaries",
    .groups = {{archive_path_options}},
    .options_size = sizeof(PathFlags),
    .run = rebuild,
};
