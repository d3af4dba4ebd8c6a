#include "cli/options/report.h"

#include "cli/options/project_options.h"

typedef struct {
    PathFlags paths;
    NameList reports;
} ReportFlags;

static ExitCode report(const Invocation *invocation) {
    const ReportFlags *flags = invocation->options;
    ReportRequests requests = {0};
    if (!report_options_read(invocation, &flags->reports, &requests))
        return EXIT_ERROR;
    if (requests.count == 0)
        return invocation_fail(invocation, "say what to write, as in --report html=report.html");
    Archives archives = {0};
    LIST_EACH (const char *, reference, &invocation->arguments)
        if (!archive_arguments_add(invocation, &flags->paths, *reference, &archives))
            return EXIT_ERROR;
    return reports_write_merged(&requests, &archives, invocation->error) ? EXIT_OK : EXIT_ERROR;
}

const Command command_report = {
    .name = "report",
    .arguments = "<ref>...",
    .summary = "Make reports from stored runs, merging several",
    .description = ARCHIVE_REFERENCE_HELP
    " A directory that holds archives stands for all of them.\n\n"
    "Causes that several runs share become one, so the shards of a run give that run's report. "
    "A PATH of - is stdout. Exits with 0 once the files are written, however the runs ended.",
    .example = "aat report latest --report html=report.html\n"
               "# Merge the archives that CI jobs wrote to shards/\n"
               "aat report shards --report junit=junit.xml --report markdown=-",
    .groups = {{report_options, offsetof(ReportFlags, reports)},
               {archive_path_options, offsetof(ReportFlags, paths)}},
    .options_size = sizeof(ReportFlags),
    .run = report,
};
