/* The `manual` command: the program's man page, in roff. */
#include "cli/frame/help.h"

/* One line of text that roff takes literally. */
static void write_line(Buffer *out, String line) {
    if (line.length > 0 && (line.bytes[0] == '.' || line.bytes[0] == '\''))
        buffer_add_text(out, "\\&");
    for (size_t i = 0; i < line.length; i++) {
        if (line.bytes[i] == '\\')
            buffer_add_text(out, "\\e");
        else if (line.bytes[i] == '-')
            buffer_add_text(out, "\\-");
        else if (line.bytes[i] == '\'')
            buffer_add_text(out, "\\(aq");
        else
            buffer_add_byte(out, line.bytes[i]);
    }
    buffer_add_byte(out, '\n');
}

static void write_paragraphs(Buffer *out, const char *text) {
    String lines = string_trim(string_of(text)), line;
    while (text && string_next_piece(&lines, '\n', &line)) {
        if (line.length == 0)
            continue;
        buffer_add_text(out, ".PP\n");
        write_line(out, line);
    }
}

static void write_example(Buffer *out, const char *example) {
    if (!example)
        return;
    String lines = string_trim(string_of(example)), line;
    buffer_add_text(out, ".PP\n.RS 4\n.nf\n");
    while (string_next_piece(&lines, '\n', &line))
        write_line(out, line);
    buffer_add_text(out, ".fi\n.RE\n");
}

static void write_entry(Buffer *out, const char *name, const char *text) {
    buffer_add_text(out, ".TP\n.B ");
    write_line(out, string_of(name));
    write_line(out, string_of(text));
}

static void write_command(Buffer *out, const Program *program, const Command *command) {
    Arena *arena = out->arena;
    buffer_add_text(out, ".SS ");
    write_line(out, string_of(help_usage(arena, program, command)));
    write_line(out, string_format(arena, "%s.", command->summary));
    write_paragraphs(out, command->description);
    write_example(out, command->example);
    OptionList options = command_options(arena, command);
    LIST_EACH (const Option *, option, &options)
        write_entry(out, help_option_label(arena, *option), help_option_text(arena, *option));
}

static void write_topics(Buffer *out, const char *title, const Topic *topics) {
    if (topics)
        buffer_format(out, ".SH %s\n", title);
    for (; topics && topics->name; topics++)
        write_entry(out, topics->name, topics->text);
}

static ExitCode print_manual(const Invocation *invocation) {
    const Program *program = invocation->program;
    Arena *arena = invocation->arena;
    Buffer out = {.arena = arena};
    buffer_format(&out, ".TH %s 1 \"\" \"%s %s\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n",
                  string_upper(arena, string_of(program->name)).bytes, program->name, AAT_VERSION);
    write_line(&out, string_format(arena, "%s - %s", program->name, program->summary));
    buffer_format(&out, ".SH SYNOPSIS\n.B %s\n.I command\n[flags]\n.SH DESCRIPTION\n",
                  program->name);
    write_paragraphs(&out, program->description);
    write_paragraphs(&out, "Flags are written --name value or --name=value, before or after the "
                           "arguments. Every command takes --help.");
    write_example(&out, program->example);
    buffer_add_text(&out, ".SH COMMANDS\n");
    for (const Command *const *command = program->commands; *command; command++)
        write_command(&out, program, *command);
    write_topics(&out, "EXIT STATUS", program->exit_codes);
    write_topics(&out, "ENVIRONMENT", program->environment);
    command_print(buffer_string(&out));
    return EXIT_OK;
}

const Command command_manual = {
    .name = "manual",
    .summary = "Print the man page",
    .example = "aat manual | man -l -",
    .run = print_manual,
};
