/* project_options.h: the flags that choose a project's files and its environment. */
#ifndef AAT_CLI_OPTIONS_PROJECT_OPTIONS_H
#define AAT_CLI_OPTIONS_PROJECT_OPTIONS_H

#include "cli/frame/command.h"
#include "project/access_flags.h"

/* These fill a PathFlags. */
extern const Option manifest_options[];     /* --manifest */
extern const Option archive_path_options[]; /* --manifest and --output */
extern const Option
    project_path_options[]; /* those, --env-config, --graph, --templates, --domain */

/* Fills an EnvironmentFlags: --env, --var, --override, --overlay and --no-auto-overrides. */
extern const Option environment_options[];

/* For an AccessFlags. */
extern const Option access_options[];

#endif
