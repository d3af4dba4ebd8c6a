#include "cli/frame/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/frame/help.h"
#include "cli/frame/options.h"

/* A command line, split into the words that name a command and the others. */
typedef struct {
    const char *path;
    NameList rest;
    const char *stray; /* the first word that is neither part of the path nor a flag's */
    bool wants_help;
} CommandLine;

/* The frame's own commands are written for `aat`; another program shows them under its name. */
static const Command *adopt(Arena *arena, const Program *program, const Command *command) {
    Command *copy = arena_duplicate(arena, command, sizeof(*command));
    copy->example =
        string_replace(arena, string_of(command->example), STRING("aat"), string_of(program->name))
            .bytes;
    return copy;
}

static const Program *with_frame_commands(Arena *arena, const Program *program) {
    LIST(const Command *) commands = {0};
    for (const Command *const *command = program->commands; *command; command++)
        LIST_PUSH(arena, &commands, *command);
    LIST_PUSH(arena, &commands, adopt(arena, program, &command_completion));
    LIST_PUSH(arena, &commands, adopt(arena, program, &command_manual));
    LIST_PUSH(arena, &commands, NULL);
    Program *whole = arena_duplicate(arena, program, sizeof(*program));
    whole->commands = commands.items;
    return whole;
}

static const char *path_with(Arena *arena, const char *path, const char *word) {
    return *path ? text_format(arena, "%s %s", path, word) : word;
}

/* Flags may come before the command is known, so this asks each command that is still possible. */
static bool next_word_is_value(const Program *program, const char *path, const char *word) {
    for (const Command *const *command = program->commands; *command; command++) {
        if (!text_equal((*command)->name, path) && command_word_after(*command, path).length == 0)
            continue;
        const Option *option = option_find(*command, word);
        if (option)
            return option->kind != OPTION_FLAG && !word_has_value(word);
    }
    return false;
}

static CommandLine split_line(Arena *arena, const Program *program, int count, char **words) {
    CommandLine line = {.path = "", .wants_help = count > 1 && text_equal(words[1], "help")};
    int index = line.wants_help ? 2 : 1;
    for (; index < count && !text_equal(words[index], "--"); index++) {
        const char *word = words[index];
        NameList next = program_words_after(arena, program, line.path);
        if (text_equal(word, "--help") || text_equal(word, "-h")) {
            line.wants_help = true;
        } else if (word_is_option(word)) {
            LIST_PUSH(arena, &line.rest, word);
            if (index + 1 < count && next_word_is_value(program, line.path, word))
                LIST_PUSH(arena, &line.rest, words[++index]);
        } else if (!line.stray && names_contain(&next, word)) {
            line.path = path_with(arena, line.path, word);
        } else {
            line.stray = line.stray ? line.stray : word;
            LIST_PUSH(arena, &line.rest, word);
        }
    }
    for (; index < count; index++)
        LIST_PUSH(arena, &line.rest, words[index]);
    return line;
}

static ExitCode point_to_help(const Invocation *invocation, const char *path) {
    const Error *error = invocation->error;
    if (!error->problems.items[error->problems.count - 1].hint)
        error_hint(invocation->error, "see `%s %s`", invocation->program->name,
                   path_with(invocation->arena, path, "--help"));
    return EXIT_ERROR;
}

/* The command that a stray word was likely meant for: a near spelling at this level, or a command
 * of that name in some group, as with `clean` for `run clean`. */
static const char *likely_command(Arena *arena, const Program *program, const CommandLine *line) {
    NameList words = program_words_after(arena, program, line->path);
    const char *nearest = names_nearest(&words, string_of(line->stray));
    if (nearest)
        return path_with(arena, line->path, nearest);
    String ending = string_format(arena, " %s", line->stray);
    for (const Command *const *command = program->commands; *command; command++)
        if (string_ends_with(string_of((*command)->name), ending))
            return (*command)->name;
    return NULL;
}

static ExitCode refuse_command(const Invocation *invocation, const CommandLine *line) {
    Arena *arena = invocation->arena;
    const Program *program = invocation->program;
    error_fail(invocation->error, "unknown command %s",
               text_quote(arena, path_with(arena, line->path, line->stray)));
    const char *likely = likely_command(arena, program, line);
    if (likely)
        error_hint(invocation->error, "did you mean \"%s %s\"?", program->name, likely);
    return point_to_help(invocation, line->path);
}

static const Topic *find_absent(const Invocation *invocation, const CommandLine *line) {
    const char *name = line->stray ? path_with(invocation->arena, line->path, line->stray) : NULL;
    for (const Topic *topic = invocation->program->absent; topic && topic->name; topic++)
        if (text_equal(topic->name, name))
            return topic;
    return NULL;
}

/* Whether the stray word stands where only the name of a command can. */
static bool is_unknown_command(const Invocation *invocation, const CommandLine *line) {
    const Command *command = invocation->command;
    if (!line->stray || (command && command->arguments && *command->arguments))
        return false;
    /* After a flag that is itself unknown, the word may be that flag's value. */
    if (command && line->rest.items[0] != line->stray)
        return false;
    return program_words_after(invocation->arena, invocation->program, line->path).count > 0;
}

static ExitCode dispatch(Invocation *invocation, const CommandLine *line) {
    Arena *arena = invocation->arena;
    const Program *program = invocation->program;
    const char *first = line->rest.count > 0 ? line->rest.items[0] : NULL;
    if (!*line->path && (text_equal(first, "--version") || text_equal(first, "version"))) {
        printf("%s version %s\n", program->name, AAT_VERSION);
        return EXIT_OK;
    }
    const Topic *absent = find_absent(invocation, line);
    if (absent)
        return invocation_fail(invocation, "`%s %s` is not part of this implementation: %s",
                               program->name, absent->name, absent->text);
    invocation->command = program_command(program, line->path);
    if (is_unknown_command(invocation, line))
        return refuse_command(invocation, line);
    if (line->wants_help || (!invocation->command && !first)) {
        Buffer help = {.arena = arena};
        help_write(&help, program, line->path);
        command_print(buffer_string(&help));
        return EXIT_OK;
    }
    if (!invocation->command) {
        error_fail(invocation->error, "unknown flag %s", text_printable(arena, first));
        return point_to_help(invocation, line->path);
    }
    if (!options_parse(invocation, &line->rest))
        return point_to_help(invocation, line->path);
    return invocation->command->run(invocation);
}

/* Output that was lost must not pass for success. A reader that stopped reading lost nothing. */
static ExitCode check_output(const Invocation *invocation, ExitCode code) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    struct pollfd output = {.fd = STDOUT_FILENO};
    int reason = errno;
    if (reason == EPIPE || (poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP))))
        return code;
    error_fail(invocation->error, "cannot write to standard output%s%s", reason ? ": " : "",
               reason ? strerror(reason) : "");
    return code == EXIT_OK ? EXIT_ERROR : code;
}

/* Otherwise the next file or socket to be opened would receive what we print. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return;
}

int program_main(const Program *program, int argument_count, char **arguments) {
    /* A closed pipe or a full quota must not end a run before it has cleaned up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    fill_closed_streams();

    Arena *arena = arena_create();
    Error error = {.arena = arena};
    Invocation invocation = {
        .arena = arena, .program = with_frame_commands(arena, program), .error = &error};
    CommandLine line = split_line(arena, invocation.program, argument_count, arguments);
    ExitCode code = check_output(&invocation, dispatch(&invocation, &line));
    invocation_print_problems(&invocation);
    arena_destroy(arena);
    return (int)code;
}
