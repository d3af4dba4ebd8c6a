/* help.h: what the tables say about a program, for a terminal, for man and for shells. */
#ifndef AAT_CLI_FRAME_HELP_H
#define AAT_CLI_FRAME_HELP_H

#include "cli/frame/program.h"

/* The word of the command's name that follows `path`, a run of whole words that may be "".
 * Empty if the command is not below `path`. */
String command_word_after(const Command *command, const char *path);

/* The distinct words that may follow `path`. */
NameList program_words_after(Arena *arena, const Program *program, const char *path);

/* The command of exactly that name, or NULL. */
const Command *program_command(const Program *program, const char *name);

/* "aat run plan <name|path> [flags]". */
const char *help_usage(Arena *arena, const Program *program, const Command *command);

/* "-H, --header TEXT". */
const char *help_option_label(Arena *arena, const Option *option);

/* The option's help, with its choices, whether it repeats, and its default. */
const char *help_option_text(Arena *arena, const Option *option);

/* Help for `path`: the program (""), a group of commands, or a command. */
void help_write(Buffer *out, const Program *program, const char *path);

extern const Command command_completion, command_manual;

#endif
