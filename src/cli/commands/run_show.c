#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "report/show/show.h"

typedef struct {
    PathFlags paths;
    ShowOptions show;
    bool parts[STEP_PART_RESOLUTIONS + 1];
} ShowFlags;

#define PART_OPTION(name, part, help)                                                              \
    { name, OPTION_FLAG, offsetof(ShowFlags, parts[part]), NULL, help }

static const Option options[] = {
    {"step", OPTION_TEXT, offsetof(ShowFlags, show.step), "ID",
     "Show one step; a node, case or cause will do if only one step has it"},
    {"iteration", OPTION_COUNT, offsetof(ShowFlags, show.iteration), "N",
     "Show one request of a repeated step, from 1", .minimum = 1},
    PART_OPTION("request", STEP_PART_REQUEST, "Print the request body; a form as its fields"),
    PART_OPTION("response", STEP_PART_RESPONSE, "Print the response body"),
    PART_OPTION("inputs", STEP_PART_INPUTS, "Print the inputs"),
    PART_OPTION("outputs", STEP_PART_OUTPUTS, "Print the outputs"),
    PART_OPTION("resolutions", STEP_PART_RESOLUTIONS, "Print where each input came from"),
    {"path", OPTION_TEXT, offsetof(ShowFlags, show.path), "PATH",
     "Print what this path selects in that part, by default the response"},
    {"shape", OPTION_FLAG, offsetof(ShowFlags, show.shape), NULL,
     "List the part's paths, with their types and a sample"},
    {"curl", OPTION_FLAG, offsetof(ShowFlags, show.curl), NULL,
     "Print a command that sends the step's request again"},
    {"max-bytes", OPTION_COUNT, offsetof(ShowFlags, show.max_bytes), "N",
     "Cut a part at this size; 0 for no limit", .initial = "65536"},
    {"json", OPTION_FLAG, offsetof(ShowFlags, show.json), NULL, "Print JSON"},
    {"compact", OPTION_FLAG, offsetof(ShowFlags, show.compact), NULL, "Put JSON on one line"},
    {0},
};

static ExitCode show(const Invocation *invocation) {
    ShowFlags *flags = invocation->options;
    for (StepPart part = STEP_PART_REQUEST; part <= STEP_PART_RESOLUTIONS; part++) {
        if (flags->parts[part] && flags->show.part != STEP_PART_NONE)
            return invocation_fail(invocation, "give only one of --request, --response, --inputs, "
                                               "--outputs and --resolutions");
        if (flags->parts[part])
            flags->show.part = part;
    }
    Archive archive;
    bool shown =
        archive_argument(invocation, &flags->paths, invocation_argument(invocation, 0), &archive) &&
        archive_show(&archive, &flags->show, stdout, invocation->error);
    return shown ? EXIT_OK : EXIT_ERROR;
}

const Command command_run_show = {
    .name = "run show",
    .arguments = "<ref>",
    .summary = "Show what a stored run or batch did",
    .description = ARCHIVE_REFERENCE_HELP "\n\nWithout --step, a part is printed on one line for "
                                          "each step that has it. A run that was killed is read "
                                          "from its journal.",
    .example = "aat run show latest\n"
               "aat run show latest --step checkout --response --path lines.#.sku\n"
               "aat run show latest --step quantity.below-min --curl",
    .groups = {{options}, {archive_path_options, offsetof(ShowFlags, paths)}},
    .options_size = sizeof(ShowFlags),
    .run = show,
};
