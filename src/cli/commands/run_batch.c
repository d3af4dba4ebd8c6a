#include "cli/options/run_options.h"
#include "run/batch.h"

typedef struct {
    RunFlags shared;
    BatchRequest batch;
} BatchFlags;

static const Option options[] = {
    {"parallel", OPTION_COUNT, offsetof(BatchFlags, batch.parallel), "N",
     "Run this many plans at once", .initial = "1", .maximum = 1024},
    {"layer-group", OPTION_REPEATED, offsetof(BatchFlags, batch.groups), "A,B",
     "Run every plan with each of these layers and with none; groups multiply"},
    {"no-dedup", OPTION_FLAG, offsetof(BatchFlags, batch.no_dedup), NULL,
     "Also run combinations of layers that change nothing in a plan"},
    {"shuffle", OPTION_FLAG, offsetof(BatchFlags, batch.shuffle), NULL,
     "Run in an order that the seed decides"},
    {0},
};

static ExitCode run(const Invocation *invocation) {
    BatchFlags *flags = invocation->options;
    RunOptions *shared = &flags->shared.run;
    if (!run_flags_read(invocation, &flags->shared))
        return EXIT_ERROR;
    if (shared->fuzz.list)
        return invocation_fail(invocation,
                               "--fuzz-list takes one plan: use it with `aat run plan`");
    flags->batch.filter = invocation_argument(invocation, 0);
    /* A batch is split by its runs, so each of those keeps all its cases. */
    flags->batch.shard = shared->fuzz.shard;
    shared->fuzz.shard = (Shard){0};
    run_catch_interrupts();
    Session *session = session_create(invocation->arena, shared);
    return run_exit_code(invocation, run_batch(session, &flags->batch, invocation->error));
}

const Command command_run_batch = {
    .name = "run batch",
    .arguments = "[filter]",
    .summary = "Run every plan of the project",
    .description =
        "The filter picks one plan or one subdirectory of the plan directories. An "
        "absolute path is a plan directory of its own.\n\n"
        "Exits with 130 if a run was interrupted, else 2 if one could not be run, else 1 "
        "if one failed.",
    .example = "aat run batch\n"
               "aat run batch negative --report junit=results.xml\n"
               "# Every plan with each way of shipping, four at a time\n"
               "aat run batch --layer-group shipping-standard,shipping-express --parallel 4",
    .groups = {{options}, RUN_OPTION_GROUPS},
    .options_size = sizeof(BatchFlags),
    .run = run,
};
