#include "cli/frame/command.h"

#include <stdio.h>

#include "cli/frame/program.h"

bool command_offers(const Command *command, const Option *option) {
    for (size_t group = 0; group < OPTION_GROUP_LIMIT; group++)
        for (const Option *row = command->groups[group].options; row && row->name; row++)
            if (text_equal(row->name, option->name))
                return row == option && !row->hidden;
    return false;
}

OptionList command_options(Arena *arena, const Command *command) {
    OptionList options = {0};
    for (size_t group = 0; group < OPTION_GROUP_LIMIT; group++)
        for (const Option *row = command->groups[group].options; row && row->name; row++)
            if (command_offers(command, row))
                LIST_PUSH(arena, &options, row);
    return options;
}

const char *invocation_argument(const Invocation *invocation, size_t index) {
    return index < invocation->arguments.count ? invocation->arguments.items[index] : NULL;
}

bool invocation_has(const Invocation *invocation, const char *option) {
    return names_contain(&invocation->given, option);
}

ExitCode invocation_fail(const Invocation *invocation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_fail(invocation->error, "%s", text_format_list(invocation->arena, format, arguments));
    va_end(arguments);
    return EXIT_ERROR;
}

/* Scripts find a failure by the program's name, but an error in a file starts with its place. */
static bool lacks_program_name(const Error *error) {
    LIST_EACH (const Problem, problem, &error->problems)
        if (problem->severity == SEVERITY_ERROR && !problem->location.source)
            return false;
    return error_failed(error);
}

void invocation_print_problems(const Invocation *invocation) {
    if (invocation->error->problems.count == 0)
        return;
    Buffer out = {.arena = invocation->arena};
    error_render(&out, invocation->error,
                 text_format(invocation->arena, "%s: ", invocation->program->name));
    if (lacks_program_name(invocation->error))
        buffer_format(&out, "%s: stopped by %zu error%s\n", invocation->program->name,
                      invocation->error->error_count, text_plural(invocation->error->error_count));
    error_truncate(invocation->error, 0);
    /* Keeps the order of the two streams when they go to one place. */
    fflush(stdout);
    fwrite(out.bytes, 1, out.length, stderr);
}

void command_print(String text) {
    if (text.length > 0)
        fwrite(text.bytes, 1, text.length, stdout);
}
