#include "cli/options/review_options.h"

static const Option options[] = {
    {"plan", OPTION_PATH, offsetof(ReviewRequest, plan), "FILE",
     "The plan or recipe: a file, or a name in the plan directories"},
    {"unfed", OPTION_FLAG, offsetof(ReviewRequest, lists_unfed), NULL,
     "List the inputs that have no value"},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    return review_command(invocation, review_plan);
}

const Command command_validate_plan = {
    .name = "validate plan",
    .summary = "Check one plan against the graph",
    .description = "Without --plan, checks each workflow that is a whole plan: a base without "
                   "slots.",
    .example = "aat validate plan --plan plans/smoke.yaml --unfed",
    .groups = {REVIEW_MANIFEST_GROUP, {review_graph_options}, {options}},
    .options_size = sizeof(ReviewRequest),
    .run = run,
};
