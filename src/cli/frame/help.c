#include "cli/frame/help.h"

#define WIDTH 80
#define WIDEST_LABEL 26

String command_word_after(const Command *command, const char *path) {
    size_t length = strlen(path);
    if (length > 0 && (strncmp(command->name, path, length) != 0 || command->name[length] != ' '))
        return (String){0};
    const char *word = command->name + length + (length > 0);
    return (String){word, strcspn(word, " ")};
}

NameList program_words_after(Arena *arena, const Program *program, const char *path) {
    NameList words = {0};
    for (const Command *const *command = program->commands; *command; command++) {
        String word = command_word_after(*command, path);
        if (word.length > 0)
            names_add_unique(arena, &words, string_to_text(arena, word));
    }
    return words;
}

const Command *program_command(const Program *program, const char *name) {
    for (const Command *const *command = program->commands; *command; command++)
        if (text_equal((*command)->name, name))
            return *command;
    return NULL;
}

const char *help_usage(Arena *arena, const Program *program, const Command *command) {
    bool has_arguments = command->arguments && *command->arguments;
    return text_format(arena, "%s %s%s%s%s", program->name, command->name, has_arguments ? " " : "",
                       has_arguments ? command->arguments : "",
                       command->groups[0].options ? " [flags]" : "");
}

const char *help_option_label(Arena *arena, const Option *option) {
    Buffer label = {.arena = arena};
    if (option->letter)
        buffer_format(&label, "-%c, ", option->letter);
    buffer_format(&label, "--%s", option->name);
    if (option->kind != OPTION_FLAG)
        buffer_format(&label, " %s", option->placeholder ? option->placeholder : "VALUE");
    return buffer_text(&label);
}

const char *help_option_text(Arena *arena, const Option *option) {
    NameList notes = {0};
    if (option->choices) {
        NameList choices = names_split(arena, option->choices, '|');
        LIST_PUSH(arena, &notes, names_join(arena, &choices, ", "));
    }
    if (option->kind == OPTION_LIST)
        LIST_PUSH(arena, &notes, "comma-separated, repeatable");
    if (option->kind == OPTION_REPEATED)
        LIST_PUSH(arena, &notes, "repeatable");
    if (option->initial)
        LIST_PUSH(arena, &notes, text_format(arena, "default %s", option->initial));
    if (notes.count == 0)
        return option->help;
    return text_format(arena, "%s (%s)", option->help, names_join(arena, &notes, "; "));
}

/* Wraps each line of `text`. The output already stands at column `indent`. */
static void write_wrapped(Buffer *out, const char *text, size_t indent) {
    String lines = string_trim(string_of(text)), line;
    for (bool first = true; string_next_piece(&lines, '\n', &line); first = false) {
        if (!first && line.length > 0)
            buffer_add_repeated(out, ' ', indent);
        while (indent + line.length > WIDTH) {
            size_t gap = string_find_last_byte(string_slice(line, 0, WIDTH - indent + 1), ' ');
            if (gap == NOT_FOUND)
                break;
            buffer_add(out, string_slice(line, 0, gap));
            buffer_add_byte(out, '\n');
            buffer_add_repeated(out, ' ', indent);
            line = string_slice(line, gap + 1, NOT_FOUND);
        }
        buffer_add(out, line);
        buffer_add_byte(out, '\n');
    }
}

typedef LIST(Topic) Rows;

static void write_rows(Buffer *out, const char *title, const Rows *rows) {
    if (rows->count == 0)
        return;
    size_t width = 0;
    LIST_EACH (const Topic, row, rows)
        if (strlen(row->name) > width && strlen(row->name) <= WIDEST_LABEL)
            width = strlen(row->name);
    buffer_format(out, "\n%s:\n", title);
    LIST_EACH (const Topic, row, rows) {
        if (strlen(row->name) > width)
            buffer_format(out, "  %s\n%*s", row->name, (int)width + 4, "");
        else
            buffer_format(out, "  %-*s  ", (int)width, row->name);
        write_wrapped(out, row->text, width + 4);
    }
}

static void write_commands(Buffer *out, const Program *program, const char *path) {
    Rows rows = {0};
    for (const Command *const *command = program->commands; *command; command++)
        if (command_word_after(*command, path).length > 0)
            LIST_PUSH(out->arena, &rows, (Topic){(*command)->name, (*command)->summary});
    write_rows(out, "Commands", &rows);
}

/* Neighbouring groups of one title share a heading. */
static void write_options(Buffer *out, const Command *command) {
    Arena *arena = out->arena;
    Rows rows = {0};
    for (size_t index = 0; index < OPTION_GROUP_LIMIT; index++) {
        const OptionGroup *group = &command->groups[index];
        for (const Option *option = group->options; option && option->name; option++)
            if (command_offers(command, option))
                LIST_PUSH(
                    arena, &rows,
                    (Topic){help_option_label(arena, option), help_option_text(arena, option)});
        if (index + 1 == OPTION_GROUP_LIMIT || !text_equal(group->title, group[1].title)) {
            write_rows(out, group->title ? group->title : "Options", &rows);
            rows.count = 0;
        }
    }
}

static void write_introduction(Buffer *out, const char *summary, const char *usage,
                               const char *description) {
    if (summary) {
        write_wrapped(out, summary, 0);
        buffer_add_byte(out, '\n');
    }
    buffer_format(out, "Usage: %s\n", usage);
    if (description) {
        buffer_add_byte(out, '\n');
        write_wrapped(out, description, 0);
    }
}

static void write_example(Buffer *out, const char *example) {
    if (!example)
        return;
    String lines = string_trim(string_of(example)), line;
    buffer_add_text(out, string_contains(lines, STRING("\n")) ? "\nExamples:\n" : "\nExample:\n");
    while (string_next_piece(&lines, '\n', &line)) {
        buffer_add_repeated(out, ' ', line.length > 0 ? 2 : 0);
        buffer_add(out, line);
        buffer_add_byte(out, '\n');
    }
}

void help_write(Buffer *out, const Program *program, const char *path) {
    const Command *command = program_command(program, path);
    if (command) {
        write_introduction(out, command->summary, help_usage(out->arena, program, command),
                           command->description);
        write_commands(out, program, path);
        write_options(out, command);
        write_example(out, command->example);
        return;
    }
    bool whole = *path == '\0';
    const char *start = text_format(out->arena, "%s%s%s", program->name, whole ? "" : " ", path);
    write_introduction(out, whole ? program->summary : NULL,
                       text_format(out->arena, "%s <command> [flags]", start),
                       whole ? program->description : NULL);
    write_commands(out, program, path);
    write_example(out, whole ? program->example : NULL);
    buffer_format(out, "\nFor a command's flags, run `%s <command> --help`.\n", start);
}
