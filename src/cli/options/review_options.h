/* review_options.h: what `aat validate` and its subcommands share. Their options are a
 * ReviewRequest. */
#ifndef AAT_CLI_OPTIONS_REVIEW_OPTIONS_H
#define AAT_CLI_OPTIONS_REVIEW_OPTIONS_H

#include "cli/options/project_options.h"
#include "project/validate/validate.h"

extern const Option review_strict_options[]; /* --strict */
extern const Option review_remote_options[]; /* --allow-remote-refs */
extern const Option review_graph_options[];  /* --graph */

#define REVIEW_MANIFEST_GROUP                                                                      \
    { manifest_options, offsetof(ReviewRequest, paths) }

/* Validates and prints the result. */
ExitCode review_command(const Invocation *invocation, Reviewer *reviewer);

#endif
