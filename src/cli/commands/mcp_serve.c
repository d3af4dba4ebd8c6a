#include <unistd.h>

#include "base/interrupt.h"
#include "cli/options/project_options.h"
#include "mcp/server.h"

typedef struct {
    PathFlags paths;
    EnvironmentFlags environment;
    NameList allowed_variables;
    const char *persona;
    bool log;
    bool http;
    const char *http_setting;
} ServeOptions;

static const Option options[] = {
    {"env", OPTION_TEXT, offsetof(ServeOptions, environment.name), "NAME",
     "The environment that plans run in; by default AAT_ENV_NAME, or the manifest's"},
    {"var", OPTION_REPEATED, offsetof(ServeOptions, environment.variables), "KEY=VALUE",
     "Set a ${KEY} of the environment file"},
    {"allow-env", OPTION_LIST, offsetof(ServeOptions, allowed_variables), "NAMES",
     "Let plans read these variables of the process, besides those that the project uses"},
    {"persona", OPTION_TEXT, offsetof(ServeOptions, persona), "NAME",
     "Either test or all, which offer the same", .initial = "all"},
    {"log", OPTION_FLAG, offsetof(ServeOptions, log), NULL,
     "Write a JSON line to stderr for each tool call and protocol error"},
    /* For other implementations' HTTP transport. */
    {"http", OPTION_FLAG, offsetof(ServeOptions, http), .hidden = true},
    {"host", OPTION_TEXT, offsetof(ServeOptions, http_setting), .hidden = true},
    {"port", OPTION_TEXT, offsetof(ServeOptions, http_setting), .hidden = true},
    {"http-base-path", OPTION_TEXT, offsetof(ServeOptions, http_setting), .hidden = true},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const ServeOptions *given = invocation->options;
    bool is_test = text_equal(given->persona, "test");
    if (given->http)
        return invocation_fail(invocation, "--http is not part of this implementation: the server "
                                           "speaks over stdio, to the assistant that starts it");
    if (text_equal(given->persona, "api"))
        return invocation_fail(invocation, "the api persona is not part of this implementation: "
                                           "the server is for testing");
    if (!is_test && !text_equal(given->persona, "all"))
        return invocation_fail(invocation, "--persona takes test or all, not %s",
                               text_quote(arena, given->persona));
    const Workspace *workspace = workspace_load(arena, &given->paths, &given->environment,
                                                &given->allowed_variables, invocation->error);
    if (!workspace)
        return EXIT_ERROR;
    invocation_print_problems(invocation);

    const char *project = workspace->project->manifest.name;
    McpServer server = {
        .workspace = workspace,
        .name = text_format(arena, "aat%s%s%s", project ? ":" : "", project ? project : "",
                            is_test ? ":test" : ""),
        .log = given->log ? stderr : NULL,
    };
    interrupt_install();
    if (!mcp_serve(&server, STDIN_FILENO, STDOUT_FILENO, invocation->error))
        return EXIT_ERROR;
    return interrupt_count() > 0 ? EXIT_INTERRUPTED : EXIT_OK;
}

const Command command_mcp_serve = {
    .name = "mcp serve",
    .summary = "Let an AI assistant write, run and fuzz plans",
    .description = "Speaks the Model Context Protocol on stdin and stdout, until stdin closes. "
                   "The assistant can read the project, save plans in its plan directory and run "
                   "them against the chosen environment.",
    .example = "# The command to give to an MCP client\n"
               "aat mcp serve --manifest /path/to/project --env staging",
    .groups = {{manifest_options, offsetof(ServeOptions, paths)}, {options}},
    .options_size = sizeof(ServeOptions),
    .run = run,
};
