#include "cli/options/fuzz_options.h"

#define JOB_LIMIT 256
#define LISTED(NAME, name) ", " #name

const Option fuzz_target_options[] = {
    {"fuzz", OPTION_LIST, offsetof(FuzzFlags, options.targets), "STEPS",
     "Fuzz these steps, by step ID, node name or glob"},
    {"no-fuzz", OPTION_FLAG, offsetof(FuzzFlags, options.no_fuzz), NULL,
     "Ignore the fuzz blocks in plans"},
    {"fuzz-scope", OPTION_TEXT, offsetof(FuzzFlags, scope), "SCOPE",
     "What a case runs on; by default reuse", .choices = "reuse|isolated|shared"},
    {0},
};

const Option fuzz_options[] = {
    {"fuzz-with", OPTION_LIST, offsetof(FuzzFlags, with), "FAMILIES",
     "Deep fuzzing, with any of: all" ALL_FAMILIES(LISTED)},
    {"fuzz-mode", OPTION_LIST, offsetof(FuzzFlags, modes), "MODES",
     "Send only positive, negative or edge cases"},
    {"fuzz-input", OPTION_LIST, offsetof(FuzzFlags, options.inputs), "INPUTS",
     "Fuzz only these inputs, wired ones too"},
    {"fuzz-case", OPTION_LIST, offsetof(FuzzFlags, options.only), "IDS", "Send only these cases"},
    {"fuzz-cases", OPTION_COUNT, offsetof(FuzzFlags, options.cap), "N",
     "Send at most this many cases a step, picked by the seed; 0 for all"},
    {"fuzz-scope", OPTION_TEXT, offsetof(FuzzFlags, scope), "SCOPE",
     "What a case runs on; by default reuse", .choices = "reuse|isolated"},
    {"fuzz-fail", OPTION_LIST, offsetof(FuzzFlags, fail), "FINDINGS",
     "The findings that fail the run; by default server-error, no-response, schema-violation, "
     "later-error and auth-bypass"},
    {"fuzz-ignore", OPTION_LIST, offsetof(FuzzFlags, ignore), "FINDINGS",
     "Neither report these findings nor fail on them"},
    {"server-log", OPTION_REPEATED, offsetof(FuzzFlags, options.log_paths), "FILE",
     "The server's log, a file or a pipe: its stack traces tell faults apart and say where they "
     "are"},
    {"fuzz-time", OPTION_DURATION, offsetof(FuzzFlags, options.time), "DURATION",
     "End after this long, cleanup included"},
    {"fuzz-requests", OPTION_COUNT, offsetof(FuzzFlags, options.requests), "N",
     "Send at most this many requests, setup and cleanup included", .minimum = 1},
    {"fuzz-jobs", OPTION_COUNT, offsetof(FuzzFlags, options.jobs), "N",
     "Send this many cases at a time, each on its own setup; by default 1, or up to 8 from a spec",
     .minimum = 1, .maximum = JOB_LIMIT},
    {"no-narrow", OPTION_FLAG, offsetof(FuzzFlags, options.no_narrow), NULL,
     "Do not confirm and narrow what deep fuzzing finds"},
    {"keep", OPTION_TEXT, offsetof(FuzzFlags, keep), "WHAT",
     "The exchanges of deep fuzzing that the archive holds whole; by default examples",
     .choices = "examples|all"},
    {"fuzz-save", OPTION_PATH, offsetof(FuzzFlags, options.save_directory), "DIR",
     "Write a regression plan here for each failing finding"},
    {"fuzz-save-all", OPTION_FLAG, offsetof(FuzzFlags, options.save_all), NULL,
     "With --fuzz-save, save the warnings too"},
    {"fuzz-baseline", OPTION_PATH, offsetof(FuzzFlags, options.baseline), "FILE",
     "Known causes, which are reported but do not fail the run"},
    {"fuzz-baseline-update", OPTION_FLAG, offsetof(FuzzFlags, options.update_baseline), NULL,
     "Write the causes that are found to the baseline"},
    {"fuzz-list", OPTION_FLAG, offsetof(FuzzFlags, options.list), .hidden = true},
    {"shard", OPTION_TEXT, offsetof(FuzzFlags, shard), "I/N",
     "Do only part I of N: of a batch's runs, or of one run's cases"},
    {0},
};

static void check_combinations(const Invocation *invocation, const FuzzOptions *options,
                               bool needs_targets) {
    static const char *const adjusting[] = {"fuzz-mode",  "fuzz-input", "fuzz-cases", "fuzz-case",
                                            "fuzz-scope", "fuzz-fail",  "fuzz-with"};
    Error *error = invocation->error;
    bool has_targets = options->targets.count > 0;
    if (invocation_has(invocation, "fuzz") && !has_targets)
        error_fail(error, "--fuzz needs a step ID, a node name or a glob");
    if (has_targets && options->no_fuzz)
        error_fail(error, "--fuzz and --no-fuzz cannot be used together");
    for (size_t i = 0; needs_targets && !has_targets && i < COUNT_OF(adjusting); i++) {
        if (!invocation_has(invocation, adjusting[i]))
            continue;
        error_fail(error, "--%s needs --fuzz", adjusting[i]);
        error_hint(error, "name the steps with --fuzz STEP, or all of them with --fuzz '*'");
    }
    if (options->save_all && !options->save_directory)
        error_fail(error, "--fuzz-save-all needs --fuzz-save");
    if (options->update_baseline && !options->baseline)
        error_fail(error, "--fuzz-baseline-update needs --fuzz-baseline");
}

bool fuzz_flags_read(const Invocation *invocation, const FuzzFlags *flags, bool needs_targets,
                     FuzzOptions *options) {
    Error *error = invocation->error;
    size_t before = error->error_count;
    *options = flags->options;
    options->has_cap = invocation_has(invocation, "fuzz-cases");
    options->keeps_all = text_equal(flags->keep, "all");
    options->has_fail = invocation_has(invocation, "fuzz-fail");
    LIST_EACH (const char *const, name, &flags->modes)
        mode_set_add(&options->modes, string_of(*name), NO_LOCATION, error);
    LIST_EACH (const char *const, name, &flags->fail)
        finding_set_add(&options->fail, string_of(*name), NO_LOCATION, error);
    LIST_EACH (const char *const, name, &flags->ignore)
        finding_set_add(&options->ignore, string_of(*name), NO_LOCATION, error);
    if (options->ignore & (FINDING_BIT(FINDING_THROTTLED) | FINDING_BIT(FINDING_NOT_SENT)))
        error_fail(error, "--fuzz-ignore cannot hide throttled and not-sent, which say that a case "
                          "tested nothing");
    LIST_EACH (const char *const, name, &flags->with)
        family_set_add(&options->with, string_of(*name), NO_LOCATION, error);
    if (flags->scope)
        fuzz_scope_parse(string_of(flags->scope), &options->scope, NO_LOCATION, error);
    if (flags->shard)
        shard_parse(flags->shard, &options->shard, error);
    check_combinations(invocation, options, needs_targets);
    if (options->log_paths.count > 0 && error->error_count == before)
        options->log = server_log_open(invocation->arena, &options->log_paths, error);
    return error->error_count == before;
}
