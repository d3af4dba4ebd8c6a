#include "base/file.h"
#include "cli/options/report.h"
#include "cli/options/web_options.h"

static ExitCode view(const Invocation *invocation) {
    WebFlags *flags = invocation->options;
    WebSite *site = &flags->web.site;
    const char *reference = invocation_argument(invocation, 0);
    reference = reference ? reference : "latest";
    Archive *archive = ARENA_NEW(invocation->arena, Archive);
    if (!archive_argument(invocation, &flags->paths, reference, archive))
        return EXIT_ERROR;
    if (path_exists(reference)) {
        archive->batch_name = NULL;
        site->only = archive;
    } else {
        site->root = archive_root(invocation, &flags->paths);
    }
    flags->opens = true;
    return web_serve(invocation, flags, site_path_of(invocation->arena, archive), true);
}

const Command command_web_view = {
    .name = "web view",
    .arguments = "[ref]",
    .summary = "Open one run or batch in a browser",
    .description = ARCHIVE_REFERENCE_HELP
    " The default is latest.\n\nUses the `aat web` that is serving these archives, or else "
    "serves them until interrupted. A path needs no project. BROWSER names the program to open.",
    .example = "aat web view\naat web view nightly.aab",
    .groups = {{web_options}, {archive_path_options, offsetof(WebFlags, paths)}},
    .options_size = sizeof(WebFlags),
    .run = view,
};
