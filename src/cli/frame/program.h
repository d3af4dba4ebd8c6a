/* program.h: a program as a table of commands. It also gets `help`, `--version`, `completion SHELL`
 * and `manual`, which prints its man page. */
#ifndef AAT_CLI_FRAME_PROGRAM_H
#define AAT_CLI_FRAME_PROGRAM_H

#include "cli/frame/command.h"

/* A name that is not a command of its own, and a text about it. A table ends with {0}. */
typedef struct {
    const char *name, *text;
} Topic;

struct Program {
    const char *name;
    const char *summary, *description, *example; /* as in a Command */
    const Command *const *commands;              /* ends with NULL */

    /* Each may be NULL. */
    const Topic *absent;      /* commands that users may ask for, and why there is none */
    const Topic *exit_codes;  /* for the man page */
    const Topic *environment; /* likewise */
};

/* Finds the command, parses its options, runs it and prints its problems. The result is main's. */
int program_main(const Program *program, int argument_count, char **arguments);

#endif
