/* The `aat` program. Each file in commands/ defines one command, and the build lists them. */
#include "cli/frame/program.h"

#define COMMAND(name) extern const Command command_##name;
#include "cli/command_list.inc"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "cli/command_list.inc"
#undef COMMAND
    NULL,
};

static const Topic absent[] = {
    {"prompt", "it calls no language model. Connect your own assistant to `aat mcp serve`"},
    {"docs primer", "an assistant learns the project from `aat mcp serve`"},
    {"web viewtrace", "it calls no language model, so there are no planner traces"},
    {0},
};

static const Topic exit_codes[] = {
    {"0", "Done, passed, or stopped at a checkpoint."},
    {"1", "A run failed, or validation found a problem."},
    {"2", "The job could not be done: usage, loading, an invalid plan, authentication, network."},
    {"130", "Interrupted. Cleanup has run and the archive is written."},
    {0},
};

static const Topic environment[] = {
    {"AAT_PROJECT", "The project to use when no aat-project.yaml is in or above this directory."},
    {"AAT_ENV_NAME", "The environment to use when --env is not given."},
    {"AAT_HOST", "The address that `aat web` listens on when --host is not given."},
    {"NO_COLOR", "Turns colour off if it is not empty."},
    {"HTTP_PROXY, HTTPS_PROXY, NO_PROXY", "Proxy settings, in upper or lower case."},
    {0},
};

static const Program program = {
    .name = "aat",
    .summary = "Test an API's flows, and fuzz any step of them",
    .description =
        "A plan calls an API step by step, passing IDs along and cleaning up afterwards. "
        "Fuzzing sends one step again with awkward values, from the state that the plan "
        "built. With only an OpenAPI document, `aat fuzz` works the flows out itself.",
    .example = "# Fuzz a test server from its OpenAPI document\n"
               "aat fuzz openapi.yaml --url http://localhost:8080\n"
               "# In a project: run a plan, then fuzz one of its steps\n"
               "aat run plan smoke --fuzz addItem",
    .commands = commands,
    .absent = absent,
    .exit_codes = exit_codes,
    .environment = environment,
};

int main(int argument_count, char **arguments) {
    return program_main(&program, argument_count, arguments);
}
