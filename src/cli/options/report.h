/* report.h: --report, for every command that makes or reads a run. */
#ifndef AAT_CLI_OPTIONS_REPORT_H
#define AAT_CLI_OPTIONS_REPORT_H

#include "cli/frame/command.h"
#include "project/manifest.h"
#include "report/formats.h"

#define ARCHIVE_REFERENCE_HELP                                                                     \
    "A ref is `latest`, a run ID, a batch ID, BATCH/RUN, BATCH/PLAN, a saved name, or the path "   \
    "of "                                                                                          \
    "an archive's directory, its JSON file, or an .aar or .aab."

/* Fills a NameList. */
extern const Option report_options[];

/* Call it before the run, so that a mistyped flag costs no time. False with the invocation's error
 * filled. */
bool report_options_read(const Invocation *invocation, const NameList *written,
                         ReportRequests *requests);

/* The archive directory that --output and --manifest lead to. NULL with the error filled. */
const char *archive_root(const Invocation *invocation, const PathFlags *paths);

/* Resolves what a user typed to name a run. A path needs no project. */
bool archive_argument(const Invocation *invocation, const PathFlags *paths, const char *reference,
                      Archive *archive);

/* The same, appending; a directory that is no archive itself gives every archive under it. */
bool archive_arguments_add(const Invocation *invocation, const PathFlags *paths,
                           const char *reference, Archives *archives);

#endif
