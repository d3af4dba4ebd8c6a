#include "cli/options/review_options.h"

static const Option options[] = {
    {"plan", OPTION_PATH, offsetof(ReviewRequest, plan), "FILE",
     "The plan, in place of the argument"},
    {"unfed", OPTION_FLAG, offsetof(ReviewRequest, lists_unfed), NULL,
     "List the inputs that have no value"},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    ReviewRequest *request = invocation->options;
    if (request->plan && invocation->arguments.count > 0)
        return invocation_fail(invocation, "name the plan once: as an argument, or with --plan");
    if (!request->plan)
        request->plan = invocation_argument(invocation, 0);
    return review_command(invocation, review_plan);
}

const Command command_validate_plan = {
    .name = "validate plan",
    .arguments = "[plan]",
    .summary = "Check one plan against the graph",
    .description = "The plan is a file, or a name in the plan directories. Without one, checks "
                   "each workflow that is a whole plan: a base without "
                   "slots.",
    .example = "aat validate plan smoke --unfed",
    .groups = {REVIEW_MANIFEST_GROUP, {review_graph_options}, {options}},
    .options_size = sizeof(ReviewRequest),
    .run = run,
};
