/* config_options.h: the flags that choose the config file of `aat fuzz`, and the flags that it
 * holds. */
#ifndef AAT_CLI_OPTIONS_CONFIG_OPTIONS_H
#define AAT_CLI_OPTIONS_CONFIG_OPTIONS_H

#include "cli/frame/command.h"
#include "project/fuzz_config.h"

typedef struct {
    const char *path;
    EnvironmentFlags environment;
    const char *default_name; /* of a manifest; or NULL */
} ConfigFlags;

extern const Option config_options[];

/* Loads the file that the flags name, else the one in the working directory, and gives the
 * invocation the flags and the spec of its `fuzz` block. `*config` is NULL if there is no file. */
bool config_flags_apply(Invocation *invocation, const ConfigFlags *flags,
                        const FuzzConfig **config);

#endif
