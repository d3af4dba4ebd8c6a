/* fuzz_options.h: the --fuzz flags, --no-narrow and --shard. */
#ifndef AAT_CLI_OPTIONS_FUZZ_OPTIONS_H
#define AAT_CLI_OPTIONS_FUZZ_OPTIONS_H

#include "cli/frame/command.h"
#include "fuzz/options.h"

/* The flags as written. */
typedef struct {
    FuzzOptions options; /* those that need no parsing */
    NameList modes, fail, ignore, with;
    const char *scope, *keep, *shard;
} FuzzFlags;

/* Both fill a FuzzFlags. A command that picks the targets itself takes only the second. */
extern const Option fuzz_target_options[]; /* --fuzz, --no-fuzz and the scopes of a plan */
extern const Option fuzz_options[];

/* Checks the flags and their combinations, adding to `invocation->error`. With `needs_targets`,
 * a flag that adjusts the targets' cases is an error without --fuzz. */
bool fuzz_flags_read(const Invocation *invocation, const FuzzFlags *flags, bool needs_targets,
                     FuzzOptions *options);

#endif
