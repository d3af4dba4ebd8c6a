/* report.h: --report, for every command that makes or reads a run. */
#ifndef AAT_CLI_OPTIONS_REPORT_H
#define AAT_CLI_OPTIONS_REPORT_H

#include "cli/frame/command.h"
#include "project/manifest.h"
#include "report/formats.h"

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

#endif
