#include "cli/options/run_options.h"

#include <stdio.h>

#include "base/interrupt.h"

const Option run_options[] = {
    {"layer", OPTION_LIST, offsetof(RunFlags, run.instance.layers), "NAME",
     "Apply these layers, after a recipe's own"},
    {"seed", OPTION_SEED, offsetof(RunFlags, run.seed), "N",
     "Repeat an earlier run's pool picks, random selections and fuzz cases"},
    {"retries", OPTION_COUNT, offsetof(RunFlags, run.retries), "N",
     "Run a plan that fails up to this many more times"},
    {"timeout", OPTION_DURATION, offsetof(RunFlags, run.timeout), "DURATION",
     "Give up on a request after this long; by default the environment's, else 30s"},
    {"oas-validate", OPTION_TEXT, offsetof(RunFlags, run.oas_mode), "MODE",
     "Whether breaking the OpenAPI spec warns, fails the step or goes unchecked",
     .choices = "auto|strict|off"},
    {"allow-remote-refs", OPTION_FLAG, offsetof(RunFlags, run.allow_remote_refs), NULL,
     "Fetch the URLs that the spec's $refs name"},
    {"no-mutations", OPTION_FLAG, offsetof(RunFlags, run.instance.no_mutations), NULL,
     "Leave out the steps that mutations make"},
    {"verbose-auth", OPTION_FLAG, offsetof(RunFlags, run.verbose_auth), NULL,
     "Log logins and token requests on stderr, with their secrets masked"},
    {"quiet", OPTION_FLAG, offsetof(RunFlags, quiet), NULL,
     "Print only the outcome and the findings that fail the run"},
    {"json", OPTION_FLAG, offsetof(RunFlags, json), NULL,
     "Print one JSON document, and nothing else"},
    {0},
};

static void print_diagnostic(const char *line) {
    fprintf(stderr, "%s\n", line);
}

bool run_flags_read(const Invocation *invocation, RunFlags *flags) {
    RunOptions *run = &flags->run;
    run->on_diagnostic = print_diagnostic;
    run->output.mode = flags->json ? OUTPUT_JSON : flags->quiet ? OUTPUT_QUIET : OUTPUT_NORMAL;
    fuzz_flags_read(invocation, &flags->fuzz, !flags->picks_targets, &run->fuzz);
    report_options_read(invocation, &flags->reports, &run->output.reports);
    return !error_failed(invocation->error);
}

void run_catch_interrupts(void) {
    interrupt_announce("aat: interrupted, writing partial results...\n");
    interrupt_install();
}

ExitCode run_exit_code(const Invocation *invocation, const RunSummary *summary) {
    if (summary->outcome == OUTCOME_ABORTED || interrupt_count() > 0)
        return EXIT_INTERRUPTED;
    if (summary->outcome == OUTCOME_ERROR || summary->outcome == OUTCOME_INCONCLUSIVE ||
        summary->reports_failed || error_failed(invocation->error))
        return EXIT_ERROR;
    return summary->outcome == OUTCOME_FAILED ? EXIT_FAILED : EXIT_OK;
}
