#include "cli/options/review_options.h"

static const Option options[] = {
    {"oas", OPTION_PATH, offsetof(ReviewRequest, oas), "FILE",
     "The OpenAPI document, in place of the graph's"},
    {"templates", OPTION_PATH, offsetof(ReviewRequest, paths.templates), "DIR",
     "The template directory, in place of the manifest's"},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    return review_command(invocation, review_graph);
}

const Command command_validate_graph = {
    .name = "validate graph",
    .summary = "Check a graph against its templates and OpenAPI documents",
    .example = "aat validate graph --strict\n"
               "# Would the next version of the API still fit?\n"
               "aat validate graph --oas openapi-next.yaml",
    .groups = {REVIEW_MANIFEST_GROUP,
               {review_graph_options},
               {options},
               {review_strict_options},
               {review_remote_options}},
    .options_size = sizeof(ReviewRequest),
    .run = run,
};
