/* The `completion` command: scripts for bash, zsh and fish.
 *
 * All three work alike. They follow the words typed so far down the tree of commands, and then
 * offer what the tables allow at that place. */
#include "cli/frame/help.h"

/* The program itself (""), every group and every command. */
static NameList all_places(Arena *arena, const Program *program) {
    NameList places = {0};
    LIST_PUSH(arena, &places, "");
    for (const Command *const *command = program->commands; *command; command++) {
        const char *name = (*command)->name;
        for (const char *gap = strchr(name, ' '); gap; gap = strchr(gap + 1, ' '))
            names_add_unique(arena, &places,
                             string_to_text(arena, (String){name, (size_t)(gap - name)}));
        names_add_unique(arena, &places, name);
    }
    return places;
}

static OptionList options_at(Arena *arena, const Program *program, const char *place) {
    const Command *command = program_command(program, place);
    return command ? command_options(arena, command) : (OptionList){0};
}

static bool takes_arguments(const Program *program, const char *place) {
    const Command *command = program_command(program, place);
    return command && command->arguments && *command->arguments;
}

/* The summary of the command that `word` leads to, or the commands of its group. */
static const char *describe_word(Arena *arena, const Program *program, const char *place,
                                 const char *word) {
    const char *name = *place ? text_format(arena, "%s %s", place, word) : word;
    const Command *command = program_command(program, name);
    NameList below = program_words_after(arena, program, name);
    return command ? command->summary : names_join(arena, &below, ", ");
}

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    return string_replace(arena, string_of(text), string_of(old), string_of(new)).bytes;
}

/* In single quotes, as all three shells read them. */
static const char *quoted(Arena *arena, const char *text) {
    return text_format(arena, "'%s'", replaced(arena, text, "'", "'\\''"));
}

/* Every place but the first, quoted and joined. */
static const char *place_patterns(Arena *arena, const NameList *places, const char *separator) {
    NameList patterns = {0};
    for (size_t i = 1; i < places->count; i++)
        LIST_PUSH(arena, &patterns, quoted(arena, places->items[i]));
    return names_join(arena, &patterns, separator);
}

static void write_bash_place(Buffer *out, const Program *program, const char *place) {
    Arena *arena = out->arena;
    NameList words = program_words_after(arena, program, place);
    OptionList options = options_at(arena, program, place);
    buffer_format(out, "    '%s')\n        words='%s'\n        flags='--help", place,
                  names_join(arena, &words, " "));
    LIST_EACH (const Option *, option, &options)
        buffer_format(out, " --%s", (*option)->name);
    buffer_add_text(out, "'\n        case $previous in\n");
    LIST_EACH (const Option *, option, &options) {
        if ((*option)->choices)
            buffer_format(out, "        --%s) words='%s' ;;\n", (*option)->name,
                          replaced(arena, (*option)->choices, "|", " "));
        else if ((*option)->kind != OPTION_FLAG)
            buffer_format(out, "        --%s) words= ;;\n", (*option)->name);
    }
    buffer_add_text(out, "        esac ;;\n");
}

static void write_bash(Buffer *out, const Program *program, const NameList *places,
                       const char *function) {
    buffer_format(
        out,
        "%s() {\n"
        "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}\n"
        "    local place='' words='' flags='' word\n"
        "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
        "    [[ $current == = ]] && current=''\n"
        "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
        "        word=${place:+$place }$word\n"
        "        case $word in %s) place=$word ;; esac\n"
        "    done\n"
        "    case $place in\n",
        function, place_patterns(out->arena, places, "|"));
    LIST_EACH (const char *const, place, places)
        write_bash_place(out, program, *place);
    buffer_format(out,
                  "    esac\n"
                  "    [[ $current == -* ]] && words=$flags\n"
                  "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
                  "}\n"
                  "complete -o default -F %s %s\n",
                  function, program->name);
}

static const char *zsh_escaped(Arena *arena, const char *text) {
    Buffer escaped = {.arena = arena};
    for (; *text; text++) {
        if (strchr("\\[]:", *text))
            buffer_add_byte(&escaped, '\\');
        buffer_add_byte(&escaped, *text);
    }
    return buffer_text(&escaped);
}

static const char *zsh_option(Arena *arena, const Option *option) {
    const char *help = zsh_escaped(arena, option->help);
    if (option->kind == OPTION_FLAG)
        return text_format(arena, "--%s[%s]", option->name, help);
    const char *action = option->kind == OPTION_PATH ? "_files" : " ";
    if (option->choices)
        action = text_format(arena, "(%s)", replaced(arena, option->choices, "|", " "));
    bool repeats = option->kind == OPTION_LIST || option->kind == OPTION_REPEATED;
    return text_format(arena, "%s--%s=[%s]:%s:%s", repeats ? "*" : "", option->name, help,
                       zsh_escaped(arena, option->placeholder ? option->placeholder : "value"),
                       action);
}

static void write_zsh_place(Buffer *out, const Program *program, const char *place) {
    Arena *arena = out->arena;
    NameList words = program_words_after(arena, program, place);
    buffer_format(out, "    '%s')\n        commands=(", place);
    LIST_EACH (const char *, word, &words) {
        const char *about = describe_word(arena, program, place, *word);
        buffer_format(out, "\n            %s",
                      quoted(arena, text_format(arena, "%s:%s", *word, about)));
    }
    buffer_add_text(out, ")\n        specs=(");
    OptionList options = options_at(arena, program, place);
    LIST_EACH (const Option *, option, &options)
        buffer_format(out, "\n            %s", quoted(arena, zsh_option(arena, *option)));
    if (takes_arguments(program, place))
        buffer_add_text(out, "\n            '*:argument:_files'");
    buffer_add_text(out, ") ;;\n");
}

static void write_zsh(Buffer *out, const Program *program, const NameList *places,
                      const char *function) {
    buffer_format(out,
                  "#compdef %s\n"
                  "%s() {\n"
                  "    local place='' word\n"
                  "    local -a commands specs\n"
                  "    while (( CURRENT > 2 )); do\n"
                  "        word=${place:+$place }$words[2]\n"
                  "        case $word in %s) place=$word ;; *) break ;; esac\n"
                  "        shift words\n"
                  "        (( CURRENT-- ))\n"
                  "    done\n"
                  "    case $place in\n",
                  program->name, function, place_patterns(out->arena, places, "|"));
    LIST_EACH (const char *const, place, places)
        write_zsh_place(out, program, *place);
    buffer_format(out,
                  "    esac\n"
                  "    (( CURRENT == 2 && $#commands )) && _describe command commands && return\n"
                  "    _arguments '--help[Show help]' $specs\n"
                  "}\n"
                  "if [[ $zsh_eval_context[-1] == loadautofunc ]]; then %s \"$@\"; "
                  "else compdef %s %s; fi\n",
                  function, function, program->name);
}

static void write_fish_place(Buffer *out, const Program *program, const char *place,
                             const char *function) {
    Arena *arena = out->arena;
    const char *start =
        text_format(arena, "complete -c %s -n '%s_at \"%s\"'", program->name, function, place);
    if (!takes_arguments(program, place))
        buffer_format(out, "%s -f\n", start);
    NameList words = program_words_after(arena, program, place);
    LIST_EACH (const char *, word, &words)
        buffer_format(out, "%s -a %s -d %s\n", start, *word,
                      quoted(arena, describe_word(arena, program, place, *word)));
    OptionList options = options_at(arena, program, place);
    LIST_EACH (const Option *, each, &options) {
        const Option *option = *each;
        buffer_format(out, "%s -l %s -d %s", start, option->name, quoted(arena, option->help));
        if (option->kind != OPTION_FLAG)
            buffer_add_text(out, option->kind == OPTION_PATH ? " -r -F" : " -x");
        if (option->choices)
            buffer_format(out, " -a '%s'", replaced(arena, option->choices, "|", " "));
        buffer_add_byte(out, '\n');
    }
}

static void write_fish(Buffer *out, const Program *program, const NameList *places,
                       const char *function) {
    buffer_format(out,
                  "function %s_at\n"
                  "    set -l place\n"
                  "    for word in (commandline -opc)[2..-1]\n"
                  "        set -l next $place $word\n"
                  "        contains -- \"$next\" %s; and set place $next\n"
                  "    end\n"
                  "    test \"$place\" = \"$argv[1]\"\n"
                  "end\n"
                  "complete -c %s -l help -d 'Show help'\n",
                  function, place_patterns(out->arena, places, " "), program->name);
    LIST_EACH (const char *const, place, places)
        write_fish_place(out, program, *place, function);
}

static ExitCode print_completion(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const Program *program = invocation->program;
    const char *shell = invocation_argument(invocation, 0);
    const char *function = text_format(arena, "_%s", replaced(arena, program->name, "-", "_"));
    NameList places = all_places(arena, program);
    Buffer out = {.arena = arena};
    if (text_equal(shell, "bash"))
        write_bash(&out, program, &places, function);
    else if (text_equal(shell, "zsh"))
        write_zsh(&out, program, &places, function);
    else if (text_equal(shell, "fish"))
        write_fish(&out, program, &places, function);
    else
        return invocation_fail(invocation, "no completions for %s: choose bash, zsh or fish",
                               text_quote(arena, shell));
    command_print(buffer_string(&out));
    return EXIT_OK;
}

const Command command_completion = {
    .name = "completion",
    .arguments = "<bash|zsh|fish>",
    .summary = "Print a shell completion script",
    .example = "source <(aat completion bash)",
    .run = print_completion,
};
