#include "cli/options/run_options.h"
#include "data/json.h"
#include "run/single.h"

static const Option options[] = {
    {"stop-after", OPTION_TEXT, offsetof(RunFlags, run.stop_after), "STEP",
     "Stop once this step has passed, and clean nothing up"},
    {"dump-state", OPTION_PATH, offsetof(RunFlags, run.output.dump_state), "FILE",
     "Write each step's inputs, outputs and headers as JSON; - is stdout"},
    {"dump-state-secrets", OPTION_FLAG, offsetof(RunFlags, run.output.dump_state_secrets), NULL,
     "Leave credentials in that dump"},
    {"fuzz-list", OPTION_FLAG, offsetof(RunFlags, fuzz.options.list), NULL,
     "Print the fuzz cases and send nothing"},
    {0},
};

static ExitCode list_cases(const Invocation *invocation, Session *session, const char *plan) {
    Arena *arena = invocation->arena;
    Redactor *redactor = session->options.output.redactor;
    CaseListing listing;
    if (!run_list_cases(session, plan, &listing, invocation->error))
        return EXIT_ERROR;
    Buffer out = {.arena = arena};
    if (session->options.output.mode == OUTPUT_JSON) {
        json_write(&out, redact_data(arena, redactor, case_listing_value(arena, &listing)),
                   JSON_INDENTED | JSON_VALID_UTF8);
        buffer_add_byte(&out, '\n');
    } else {
        buffer_add(&out, redact_string(arena, redactor, case_listing_text(arena, &listing)));
    }
    command_print(buffer_string(&out));
    return EXIT_OK;
}

static ExitCode run(const Invocation *invocation) {
    RunFlags *flags = invocation->options;
    if (!run_flags_read(invocation, flags))
        return EXIT_ERROR;
    if (flags->run.output.dump_state_secrets && !flags->run.output.dump_state)
        return invocation_fail(invocation, "--dump-state-secrets needs --dump-state");
    const char *plan = invocation_argument(invocation, 0);
    Session *session = session_create(invocation->arena, &flags->run);
    if (flags->run.fuzz.list)
        return list_cases(invocation, session, plan);
    run_catch_interrupts();
    return run_exit_code(invocation, run_single(session, plan, invocation->error));
}

const Command command_run_plan = {
    .name = "run plan",
    .arguments = "<plan>",
    .summary = "Run one plan, and fuzz its steps",
    .description = "The plan is a file, or a name in the project's plan directories. Whatever its "
                   "steps make is cleaned up at the end, and the run is recorded in an archive.\n\n"
                   "Exits with 0 if it passed, 1 if it failed, 2 if it could not be run and 130 if "
                   "it was interrupted.",
    .example = "aat run plan smoke\n"
               "# Try one step with allowed, forbidden and undeclared values\n"
               "aat run plan smoke --fuzz addItem\n"
               "# Try every step with every family of cases, for a minute\n"
               "aat run plan smoke --fuzz '*' --fuzz-with all --fuzz-time 1m",
    .groups = {{options}, RUN_OPTION_GROUPS},
    .options_size = sizeof(RunFlags),
    .run = run,
};
