/* command.h: commands and their options as tables. The same rows drive parsing, help, the man page
 * and the shell completions, so those cannot disagree. Both programs use this frame.
 *
 *     typedef struct { bool dry_run; size_t days; } CleanOptions;
 *
 *     static const Option options[] = {
 *         {"days", OPTION_COUNT, offsetof(CleanOptions, days), "N", "Keep this many days",
 *          .initial = "7"},
 *         {"dry-run", OPTION_FLAG, offsetof(CleanOptions, dry_run), NULL, "Only list them"},
 *         {0},
 *     };
 *
 *     const Command command_run_clean = {
 *         .name = "run clean", .summary = "Delete old archives",
 *         .example = "aat run clean --days 30",
 *         .groups = {{options}}, .options_size = sizeof(CleanOptions), .run = clean,
 *     };
 */
#ifndef AAT_CLI_FRAME_COMMAND_H
#define AAT_CLI_FRAME_COMMAND_H

#include "base/clock.h"
#include "base/error.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1, /* a run failed, or validation found a problem */
    EXIT_ERROR = 2,  /* the job could not be done: usage, loading, authentication, network */
    EXIT_INTERRUPTED = 130,
} ExitCode;

/* Each kind, and the type of the field that it fills. Of a repeated scalar the last one wins. */
typedef enum {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char * */
    OPTION_PATH,     /* const char *; the shell completes file names */
    OPTION_LIST,     /* NameList: repeatable and comma-separated */
    OPTION_REPEATED, /* NameList: repeatable, and not split */
    OPTION_COUNT,    /* size_t, from `minimum` to `maximum` */
    OPTION_SEED,     /* uint64_t; a negative number wraps around */
    OPTION_NUMBER,   /* double: finite and not negative */
    OPTION_DURATION, /* Duration: above zero */
} OptionKind;

/* A table ends with {0}. */
typedef struct {
    const char *name; /* without the dashes */
    OptionKind kind;
    size_t offset;           /* of its field in the group's struct */
    const char *placeholder; /* for help, such as "FILE"; NULL for a flag */
    const char *help;        /* a phrase that starts with a capital and has no full stop */
    const char *initial;     /* the default, as a user would write it; else the field is zero */
    const char *choices;     /* the only values allowed, as in "auto|strict|off"; or NULL */
    size_t minimum, maximum; /* of a count; a maximum of 0 means none */
    char letter;             /* the short form, such as 'H'; or 0 */
    bool hidden; /* read but never offered, so that the command can say why it has no use for it */
} Option;

/* A table that several commands share fills a struct of its own, which each of them embeds. */
typedef struct {
    const Option *options;
    size_t offset;     /* of that struct in the command's options */
    const char *title; /* the heading in help; NULL for "Options" */
} OptionGroup;

#define OPTION_GROUP_LIMIT 8

typedef struct Command Command;
typedef struct Program Program;

typedef struct {
    Arena *arena; /* lasts until the program ends */
    const Program *program;
    const Command *command;
    void *options;      /* the command's own struct, filled in */
    NameList arguments; /* as many as its `arguments` allows */
    NameList given;     /* the names of the options that the user wrote */
    Error *error;       /* what a command leaves here is printed on stderr when it returns */
} Invocation;

struct Command {
    const char *name;        /* all its words, such as "run plan" */
    const char *arguments;   /* "<required> [optional]", and "..." after the last for any number */
    const char *summary;     /* like an option's help */
    const char *description; /* paragraphs, parted by blank lines, which help wraps; or NULL */
    const char *example;     /* one or more command lines; a line starting with # explains */
    OptionGroup groups[OPTION_GROUP_LIMIT];
    size_t options_size;
    ExitCode (*run)(const Invocation *invocation);
};

/* Whether help, the man page and completions show this row of the command. Of two rows with one
 * name the first counts, so a command can replace a row of a table that it shares. */
bool command_offers(const Command *command, const Option *option);

/* Every option that the command offers, in the order of its groups. */
typedef LIST(const Option *) OptionList;
OptionList command_options(Arena *arena, const Command *command);

/* NULL if there are not that many. */
const char *invocation_argument(const Invocation *invocation, size_t index);

/* Whether the user wrote the option of this name. */
bool invocation_has(const Invocation *invocation, const char *option);

/* Adds an error to `invocation->error` and returns EXIT_ERROR. */
ExitCode invocation_fail(const Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints the problems in `invocation->error` now, and forgets them. One with a file shows its place
 * and line; any other is `aat: message`. */
void invocation_print_problems(const Invocation *invocation);

/* Writes to stdout. Commands may also use stdio: SIGPIPE is ignored, so that a run can finish its
 * cleanup, and a failed write is reported when the command returns. */
void command_print(String text);

#endif
