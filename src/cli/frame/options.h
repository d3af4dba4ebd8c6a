/* options.h: reads a command's words into its options and arguments. */
#ifndef AAT_CLI_FRAME_OPTIONS_H
#define AAT_CLI_FRAME_OPTIONS_H

#include "cli/frame/command.h"

/* Whether the word starts with a dash and is more than that. */
bool word_is_option(const char *word);

/* The command's option that `word` (--name, --name=value, -x or -xvalue) names, or NULL. */
const Option *option_find(const Command *command, const char *word);

/* Whether the word holds its own value. */
bool word_has_value(const char *word);

/* Fills the invocation's `options`, `arguments` and `given` from the words that follow the
 * command's name. After `--` every word is an argument. */
bool options_parse(Invocation *invocation, const NameList *words);

/* Gives an option what a file says of it, as if those words had come before the user's own. */
bool options_prepend(Invocation *invocation, const Option *option, const NameList *texts);

#endif
