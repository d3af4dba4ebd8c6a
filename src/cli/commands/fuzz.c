#include <stdio.h>
#include <unistd.h>

#include "cli/options/access_options.h"
#include "cli/options/config_options.h"
#include "cli/options/run_options.h"
#include "data/number.h"
#include "run/spec_run.h"
#include "wire/address.h"

#define DEFAULT_MIN_REACHED "50%"

typedef struct {
    RunFlags flags;
    ConfigFlags config;
    SpecRequest request;
    NameList headers, other_headers;
    double rate;
    const char *min_reached;
} FuzzCommand;

static const Option options[] = {
    {"url", OPTION_TEXT, offsetof(FuzzCommand, request.access.url), "URL",
     "The API's whole base URL, its path included; by default the config file's"},
    {"header", OPTION_REPEATED, offsetof(FuzzCommand, headers), "'NAME: VALUE'",
     "Send this header with every request, such as a credential", .letter = 'H'},
    {"other-header", OPTION_REPEATED, offsetof(FuzzCommand, other_headers), "'NAME: VALUE'",
     "A second user's credential, to try on the first one's resources"},
    {"user", OPTION_TEXT, offsetof(FuzzCommand, request.access.user), "NAME",
     "Log in the way that the spec says, with the password in AAT_PASSWORD"},
    {"other-user", OPTION_TEXT, offsetof(FuzzCommand, request.access.other_user), "NAME",
     "The same for a second user, with AAT_OTHER_PASSWORD"},
    {"set", OPTION_REPEATED, offsetof(FuzzCommand, request.settings), "NAME=VALUE",
     "Give a field, parameter or API key this value, expression or @file; OPERATION.NAME for one "
     "operation"},
    {"other-set", OPTION_REPEATED, offsetof(FuzzCommand, request.other_settings), "NAME=VALUE",
     "What the second user has there, such as their tenant"},
    {"learn-from", OPTION_REPEATED, offsetof(FuzzCommand, request.recordings), "FILE",
     "Take bodies, values and the order of calls from a HAR, Postman or Arazzo file"},
    {"manifest", OPTION_PATH, offsetof(FuzzCommand, flags.run.paths.manifest), "PATH",
     "Start from this project's flows, and by default use its spec and its environment"},
    {"include", OPTION_LIST, offsetof(FuzzCommand, request.selector.include), "OPERATIONS",
     "Fuzz only these, by ID, tag or 'METHOD /path' glob; others may still serve as setup"},
    {"exclude", OPTION_LIST, offsetof(FuzzCommand, request.selector.exclude), "OPERATIONS",
     "Never send these"},
    {"read-only", OPTION_FLAG, offsetof(FuzzCommand, request.selector.read_only), NULL,
     "Send only GET, HEAD and OPTIONS, or the gRPC and GraphQL calls that read"},
    {"disposable", OPTION_FLAG, offsetof(FuzzCommand, request.selector.is_disposable), NULL,
     "The server is thrown away afterwards: send every write, the likeliest to end the run last"},
    {"min-reached", OPTION_TEXT, offsetof(FuzzCommand, min_reached), "SHARE",
     "Be inconclusive below this share of the operations that are not skipped; by "
     "default " DEFAULT_MIN_REACHED},
    {"rate", OPTION_NUMBER, offsetof(FuzzCommand, rate), "N",
     "Send at most this many requests a second"},
    {"save-project", OPTION_PATH, offsetof(FuzzCommand, request.project_directory), "DIR",
     "Write the flows that were found as a project"},
    {"seed", OPTION_SEED, offsetof(FuzzCommand, flags.run.seed), "N",
     "Repeat an earlier run's cases"},
    {"timeout", OPTION_DURATION, offsetof(FuzzCommand, flags.run.timeout), "DURATION",
     "Give up on a request after this long; by default the config file's, else 30s"},
    {"verbose-auth", OPTION_FLAG, offsetof(FuzzCommand, flags.run.verbose_auth), NULL,
     "Log logins and token requests on stderr, with their secrets masked"},
    {"proto-path", OPTION_REPEATED, offsetof(FuzzCommand, flags.run.proto_paths), "DIR",
     "Look here too for the imports of a .proto file"},
    {"allow-remote-refs", OPTION_FLAG, offsetof(FuzzCommand, flags.run.allow_remote_refs), NULL,
     "Fetch the URLs that the spec's $refs name"},
    {"output", OPTION_PATH, offsetof(FuzzCommand, flags.run.paths.archives), "DIR",
     "The archive directory; by default _output/runs"},
    {"quiet", OPTION_FLAG, offsetof(FuzzCommand, flags.quiet), NULL,
     "Print only the outcome and the causes that fail the run"},
    {"json", OPTION_FLAG, offsetof(FuzzCommand, flags.json), NULL,
     "Print one JSON document, and nothing else"},
    {0},
};

static void read_share(const Invocation *invocation, const char *written, double *percent) {
    String number = string_of(written ? written : DEFAULT_MIN_REACHED);
    bool has_sign = string_ends_with(number, STRING("%"));
    number.length -= has_sign;
    *percent = number_is_decimal(number) ? number_to_double(number) : -1;
    /* 0.5 is far likelier to mean a half than half a percent. */
    if (*percent > 0 && *percent < 1 && !has_sign)
        *percent *= 100;
    if (*percent < 0 || *percent > 100)
        invocation_fail(invocation, "--min-reached %s is not a share from 0%% to 100%%",
                        text_quote(invocation->arena, written));
}

/* `typed` is the command line alone, whose credential beats a `user` in the config file. */
static void read_access(const Invocation *typed, const Invocation *invocation,
                        FuzzCommand *command) {
    Access *access = &command->request.access;
    Error *error = invocation->error;
    access->flags = command->flags.run.access;
    if (!access->url && address_protocol(string_of(command->request.spec)) == PROTOCOL_GRPC)
        access->url = command->request.spec;
    if (!access->url && access->config)
        access->url = access->config->environment->base_url;
    if (!access->url) {
        error_fail(error,
                   "--url is required, because the servers that a spec names are never used");
        error_hint(error, "give a test server's base URL, such as http://localhost:8080/api/v1");
    }
    header_flags_read(invocation, "--header", &command->headers, &access->headers);
    header_flags_read(invocation, "--other-header", &command->other_headers,
                      &access->other_headers);
    if (access->other_headers.count > 1)
        error_fail(error, "--other-header takes only the one header that identifies the user");
    bool has_rival =
        access->flags.auth_command || headers_find(&access->headers, STRING("Authorization"));
    if (has_rival && invocation_has(typed, "user"))
        error_fail(error, "--user cannot go with %s",
                   access->flags.auth_command ? "--auth-command" : "an Authorization header");
    access->user = has_rival ? NULL : access->user;
    if (access->other_user && access->other_headers.count > 0)
        error_fail(error, "--other-user and --other-header cannot be used together");
    if (invocation_has(invocation, "rate") && command->rate < 0.001)
        error_fail(error, "--rate must be at least 0.001");
    else if (command->rate > 0)
        access->interval = (Duration)((double)SECOND / command->rate);
}

static bool read_project(const Invocation *invocation, FuzzCommand *command) {
    PathFlags *paths = &command->flags.run.paths;
    Manifest manifest;
    if (!paths->manifest || command->request.project)
        return true;
    if (!manifest_find(invocation->arena, &(PathFlags){.manifest = paths->manifest}, &manifest,
                       invocation->error))
        return false;
    if (!command->config.path) {
        command->config.path = manifest.environment;
        command->config.default_name = manifest.default_environment;
    }
    command->request.project = project_load(invocation->arena, &manifest, NULL, invocation->error);
    return command->request.project != NULL;
}

/* The OpenAPI form of a gRPC service lacks its types, so that is read anew from where they are. */
static const char *spec_of_project(const Graph *graph, const Access *access) {
    const char *url =
        access->url || !access->config ? access->url : access->config->environment->base_url;
    if (graph->proto.count != 1 || address_protocol(string_of(url)) != PROTOCOL_GRPC)
        return graph->oas;
    return text_equal(graph->proto.items[0], PROTO_REFLECTION) ? url : graph->proto.items[0];
}

static bool read_flags(const Invocation *typed, FuzzCommand *command) {
    RunFlags *flags = &command->flags;
    Access *access = &command->request.access;
    Invocation whole = *typed, *invocation = &whole;
    Error *error = invocation->error;
    /* The project may name the config file, or the config file the project. */
    if (!read_project(invocation, command) ||
        !config_flags_apply(invocation, &command->config, &access->config) ||
        !read_project(invocation, command))
        return false;
    const Project *project = command->request.project;
    command->request.spec = invocation_argument(invocation, 0);
    if (project && !command->request.spec)
        command->request.spec = spec_of_project(project->graph, access);
    if (!command->request.spec) {
        error_fail(error, "missing argument <spec>");
        return error_hint(error, "name a file or a URL, or write it as `spec` under `fuzz` in %s",
                          access->config ? access->config->path : FUZZ_CONFIG_NAME);
    }
    read_access(typed, invocation, command);
    if (flags->fuzz.options.list) {
        error_fail(error, "--fuzz-list sends nothing, but flows are found by sending requests");
        error_hint(error, "save them with --save-project, then list the cases with aat run plan");
    }
    command->request.selector.gives_accept =
        headers_find(&access->headers, STRING("Accept")) ||
        (access->config && headers_find(&access->config->environment->headers, STRING("Accept")));
    read_share(invocation, command->min_reached, &command->request.min_reached);
    if (command->request.selector.is_disposable && command->request.selector.read_only)
        error_fail(error, "--disposable and --read-only cannot be used together");
    if (!invocation_has(invocation, "fuzz-with"))
        LIST_PUSH(invocation->arena, &flags->fuzz.with, "all");
    flags->picks_targets = true;
    return run_flags_read(invocation, flags);
}

static ExitCode run(const Invocation *invocation) {
    FuzzCommand *command = invocation->options;
    if (!read_flags(invocation, command))
        return EXIT_ERROR;
    Session *session = session_create(invocation->arena, &command->flags.run);
    run_catch_interrupts();
    SpecOutcome outcome = run_spec(session, &command->request, invocation->error);
    bool has_stdout = true;
    LIST_EACH (const ReportRequest, report, &session->options.output.reports)
        has_stdout &= !text_equal(report->path, "-");
    if (outcome.advice && session->options.output.mode == OUTPUT_NORMAL)
        fprintf(has_stdout ? stdout : stderr, "\n%s\n", outcome.advice);
    /* On a terminal, the headline just above has said it. */
    if (outcome.summary->archive_path && session->options.output.mode != OUTPUT_JSON &&
        isatty(STDOUT_FILENO) &&
        (outcome.summary->outcome == OUTCOME_ERROR ||
         outcome.summary->outcome == OUTCOME_INCONCLUSIVE))
        error_truncate(invocation->error, 0);
    return run_exit_code(invocation, outcome.summary);
}

const Command command_fuzz = {
    .name = "fuzz",
    .arguments = "[spec]",
    .summary = "Fuzz an API from its OpenAPI, gRPC or GraphQL description alone",
    .description =
        "The spec is a file or a URL; a HAR recording or a Postman collection can stand in for it. "
        "So can a grpc:// address with reflection, a .proto file, a descriptor set, a GraphQL "
        "schema, or a GraphQL endpoint that is also the --url. "
        "Its operations are linked and tried until each has a flow "
        "that works, and then fuzzed inside those flows with every family of cases.\n\n"
        "Use a test server. A write is sent only if it evidently creates something, or aims at "
        "what the run has created. The rest are skipped until --include names their ID, or "
        "--disposable is given.\n\n"
        "Exits with 0 if nothing was found, 1 for a failing finding, 2 for an error or if too "
        "little was tested to pass, and 130 if it was interrupted.",
    .example = "aat fuzz openapi.yaml --url http://localhost:8080/api --fuzz-time 2m\n"
               "# One tag, as a user, and keep the flows\n"
               "aat fuzz openapi.yaml --url http://localhost:8080/api --include orders \\\n"
               "    -H \"Authorization: Bearer $TOKEN\" --save-project flows\n"
               "# Log in, and give a value that cannot be guessed\n"
               "aat fuzz openapi.yaml --url http://localhost:8080/api --user demo --set coupon=X1",
    .groups = {{options},
               {report_options, offsetof(FuzzCommand, flags.reports)},
               {config_options, offsetof(FuzzCommand, config), "Config file"},
               {access_options, offsetof(FuzzCommand, flags.run.access), "Access"},
               {fuzz_options, offsetof(FuzzCommand, flags.fuzz), "Fuzzing"}},
    .options_size = sizeof(FuzzCommand),
    .run = run,
};
