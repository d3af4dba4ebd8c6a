#include <stdio.h>

#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "report/archive/upkeep.h"

#define MOST_DAYS 1000000

typedef struct {
    PathFlags paths;
    size_t days;
    bool dry_run;
} RunCleanFlags;

static const Option options[] = {
    {"days", OPTION_COUNT, offsetof(RunCleanFlags, days), "N", "Keep what is newer than this",
     .initial = "7", .maximum = MOST_DAYS},
    {"dry-run", OPTION_FLAG, offsetof(RunCleanFlags, dry_run), NULL, "Only list what would go"},
    {0},
};

static ExitCode clean(const Invocation *invocation) {
    const RunCleanFlags *flags = invocation->options;
    Arena *arena = invocation->arena;
    const char *root = archive_root(invocation, &flags->paths);
    if (!root)
        return EXIT_ERROR;
    NameList names = archive_clean(arena, root, flags->days, flags->dry_run, invocation->error);
    LIST_EACH (const char *, name, &names)
        printf("  %s\n", text_printable(arena, *name));
    printf("%s %zu archive%s older than %zu day%s from %s\n",
           flags->dry_run ? "Would delete" : "Deleted", names.count, text_plural(names.count),
           flags->days, text_plural(flags->days), root);
    return error_failed(invocation->error) ? EXIT_ERROR : EXIT_OK;
}

const Command command_run_clean = {
    .name = "run clean",
    .summary = "Delete old archives",
    .description = "Deletes the run-* and batch-* directories whose names date them further back. "
                   "To keep one, give it any other name. A run that left things on the server is "
                   "kept until aat clean has removed them.",
    .example = "aat run clean --days 30 --dry-run",
    .groups = {{options}, {archive_path_options, offsetof(RunCleanFlags, paths)}},
    .options_size = sizeof(RunCleanFlags),
    .run = clean,
};
