#include "cli/options/report.h"
#include "cli/options/web_options.h"

static const Option options[] = {
    {"open", OPTION_FLAG, offsetof(WebFlags, opens), NULL, "Open the list in a browser"},
    {0},
};

static ExitCode serve(const Invocation *invocation) {
    WebFlags *flags = invocation->options;
    flags->web.site.root = archive_root(invocation, &flags->paths);
    return flags->web.site.root ? web_serve(invocation, flags, "/", false) : EXIT_ERROR;
}

const Command command_web = {
    .name = "web",
    .summary = "Serve the archives to a browser",
    .description = "Lists the runs and batches, each with its HTML report, until interrupted. It "
                   "changes nothing and asks for no password.",
    .example = "aat web --open",
    .groups = {{options}, {web_options}, {archive_path_options, offsetof(WebFlags, paths)}},
    .options_size = sizeof(WebFlags),
    .run = serve,
};
