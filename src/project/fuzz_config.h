/* fuzz_config.h: the config file of `aat fuzz`: an environment file that may leave out its name and
 * its URL, and whose `fuzz` block holds the command's flags. */
#ifndef AAT_PROJECT_FUZZ_CONFIG_H
#define AAT_PROJECT_FUZZ_CONFIG_H

#include "project/environment.h"

#define FUZZ_CONFIG_NAME "aat-fuzz.yaml"

typedef struct {
    const char *path, *directory;
    const char *name;               /* of the chosen environment; NULL in a file of one */
    const Environment *environment; /* its `base_url` may be NULL */

    /* That environment as written, with its parents merged and without `fuzz`. Its `vars` have what
     * --var gave, and its paths are absolute. */
    const Value *block;

    const Value *flags; /* the `fuzz` block, with its variables filled in; or NULL */
    bool serves_plans;  /* a manifest that names the file gets that very environment */
} FuzzConfig;

/* Of `flags`, only --env and --var count. `default_name`, a manifest's, may be NULL. NULL if the
 * file has errors. */
const FuzzConfig *fuzz_config_load(Arena *arena, const char *path, const EnvironmentFlags *flags,
                                   const char *default_name, Error *error);

/* A `tls` block with absolute paths; NULL if nothing is set. */
Value *tls_settings_encode(Arena *arena, const TlsSettings *tls);

#endif
