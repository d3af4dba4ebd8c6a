#include "cli/options/review_options.h"

static ExitCode run(const Invocation *invocation) {
    return review_command(invocation, review_workflows);
}

const Command command_validate_workflow = {
    .name = "validate workflow",
    .summary = "Check that the workflows load and fit together",
    .example = "aat validate workflow --strict",
    .groups = {REVIEW_MANIFEST_GROUP, {review_graph_options}, {review_strict_options}},
    .options_size = sizeof(ReviewRequest),
    .run = run,
};
