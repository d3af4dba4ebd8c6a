#include "cli/options/review_options.h"

static const Option options[] = {
    {"var", OPTION_REPEATED, offsetof(ReviewRequest, variables), "KEY=VALUE",
     "Set a ${KEY} of the environment file"},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    return review_command(invocation, review_project);
}

const Command command_validate = {
    .name = "validate",
    .summary = "Check every file of a project, sending nothing",
    .description = "Reads the manifest, every environment, the domain file, the graph, templates, "
                   "workflows, layers and plans, and holds them against each other and against the "
                   "API's OpenAPI documents and protobuf types.\n\n"
                   "Exits with 0 if they pass, 1 if they do not and 2 if there is no project.",
    .example = "aat validate\n"
               "# In CI, where a warning should fail the build\n"
               "aat validate --strict",
    .groups = {REVIEW_MANIFEST_GROUP, {review_strict_options}, {options}, {review_remote_options}},
    .options_size = sizeof(ReviewRequest),
    .run = run,
};
