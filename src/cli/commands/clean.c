#include "run/clean.h"

#include <stdio.h>

#include "base/interrupt.h"
#include "cli/options/access_options.h"
#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "cli/options/run_options.h"

typedef struct {
    RunOptions run;
    Access access;
    NameList headers, settings;
    const char *config;
} CleanCommand;

static const Option options[] = {
    {"header", OPTION_REPEATED, offsetof(CleanCommand, headers), "'NAME: VALUE'",
     "A header that aat fuzz was given, since no file keeps its value", .letter = 'H'},
    {"url", OPTION_TEXT, offsetof(CleanCommand, access.url), "URL",
     "The URL that aat fuzz was given, if it held a secret"},
    {"set", OPTION_REPEATED, offsetof(CleanCommand, settings), "NAME=VALUE",
     "An API key that aat fuzz was given so"},
    {"config", OPTION_PATH, offsetof(CleanCommand, config), "FILE",
     "The config file of aat fuzz, if it has moved"},
    {"timeout", OPTION_DURATION, offsetof(CleanCommand, run.timeout), "DURATION",
     "Give up on a request after this long; by default the environment's, else 30s"},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    CleanCommand *command = invocation->options;
    Arena *arena = invocation->arena;
    const char *reference = invocation_argument(invocation, 0);
    Archive archive;
    header_flags_read(invocation, "--header", &command->headers, &command->access.headers);
    if (error_failed(invocation->error) ||
        !archive_argument(invocation, &command->run.paths, reference ? reference : "latest",
                          &archive))
        return EXIT_ERROR;
    command->access.flags = command->run.access;
    CleanFlags flags = {
        .access = command->access, .settings = command->settings, .config = command->config};
    Archives runs = {&archive, 1, 1};
    if (archive.is_batch)
        runs = archive_list(arena, archive.directory);
    run_catch_interrupts();
    size_t removed = 0, left = 0;
    LIST_EACH (const Archive, each, &runs) {
        CleanResult result;
        if (!run_clean(session_create(arena, &command->run), &flags, each->directory, &result,
                       invocation->error))
            return EXIT_ERROR;
        removed += result.removed;
        LIST_EACH (const char *const, line, &result.leftovers)
            printf("%s  %s\n", left++ == 0 ? "Created and not removed:\n" : "",
                   text_printable(arena, *line));
    }
    printf("Removed %zu thing%s that %s made%s\n", removed, text_plural(removed),
           text_printable(arena, archive.name), left == 0 ? "; nothing more can be removed" : "");
    return interrupt_count() > 0 ? EXIT_INTERRUPTED : left > 0 ? EXIT_FAILED : EXIT_OK;
}

const Command command_clean = {
    .name = "clean",
    .arguments = "[run]",
    .summary = "Remove from the server what a run left there",
    .description =
        "A run writes down what it creates before each request leaves. If it was killed, or its "
        "cleanup failed, this finishes the job. The run is a run or batch ID, a saved name or a "
        "directory; by default the latest.\n\n"
        "After aat fuzz, give again its -H, --var, --auth-command and TLS flags, and keep its "
        "variables set. After a plan, give the flags that chose its "
        "project and environment.\n\n"
        "Exits with 0 if nothing is left, 1 if something is, and 2 if it could not start.",
    .example = "aat clean -H \"Authorization: Bearer $TOKEN\"",
    .groups = {{options},
               {project_path_options, offsetof(CleanCommand, run.paths)},
               {environment_options, offsetof(CleanCommand, run.environment)},
               {access_options, offsetof(CleanCommand, run.access), "Access"}},
    .options_size = sizeof(CleanCommand),
    .run = run,
};
