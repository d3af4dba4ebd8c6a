#include "cli/options/review_options.h"

const Option review_strict_options[] = {
    {"strict", OPTION_FLAG, offsetof(ReviewRequest, strict), NULL, "Fail on warnings too"},
    {0},
};

const Option review_remote_options[] = {
    {"allow-remote-refs", OPTION_FLAG, offsetof(ReviewRequest, allow_remote_refs), NULL,
     "Fetch the URLs that an OpenAPI document refers to"},
    {0},
};

const Option review_graph_options[] = {
    {"graph", OPTION_PATH, offsetof(ReviewRequest, paths.graph), "FILE",
     "The graph file, in place of the manifest's"},
    {0},
};

ExitCode review_command(const Invocation *invocation, Reviewer *reviewer) {
    const Review *review = reviewer(invocation->arena, invocation->options, invocation->error);
    if (!review)
        return EXIT_ERROR;
    Buffer out = {.arena = invocation->arena};
    review_render(&out, review);
    command_print(buffer_string(&out));
    return review_passed(review) ? EXIT_OK : EXIT_FAILED;
}
