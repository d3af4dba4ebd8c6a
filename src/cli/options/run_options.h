/* run_options.h: the flags that `run plan` and `run batch` share, and how a run ends the program.
 */
#ifndef AAT_CLI_OPTIONS_RUN_OPTIONS_H
#define AAT_CLI_OPTIONS_RUN_OPTIONS_H

#include "cli/options/fuzz_options.h"
#include "cli/options/project_options.h"
#include "cli/options/report.h"
#include "run/session.h"

/* A command's options start with this. */
typedef struct {
    RunOptions run;
    FuzzFlags fuzz;
    NameList reports;
    bool quiet, json;
    bool picks_targets; /* the command does, so the --fuzz-* flags need no --fuzz */
} RunFlags;

extern const Option run_options[];

/* The groups that fill a RunFlags, to follow the command's own. */
#define RUN_OPTION_GROUPS                                                                          \
    {run_options}, {report_options, offsetof(RunFlags, reports)},                                  \
        {project_path_options, offsetof(RunFlags, run.paths), "Project"},                          \
        {environment_options, offsetof(RunFlags, run.environment), "Environment"},                 \
        {access_options, offsetof(RunFlags, run.access), "Access"},                                \
        {fuzz_target_options, offsetof(RunFlags, fuzz), "Fuzzing"}, {                              \
        fuzz_options, offsetof(RunFlags, fuzz), "Fuzzing"                                          \
    }

/* Checks the flags and completes `flags->run`. */
bool run_flags_read(const Invocation *invocation, RunFlags *flags);

/* Makes an interrupt stop the run and clean up, where it would have ended the program. */
void run_catch_interrupts(void);

ExitCode run_exit_code(const Invocation *invocation, const RunSummary *summary);

#endif
