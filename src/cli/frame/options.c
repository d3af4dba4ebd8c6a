#include "cli/frame/options.h"

#include <math.h>
#include <stdlib.h>

bool word_is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0';
}

/* The value written in the word itself, or NULL. */
static const char *attached_value(const char *word) {
    if (word[1] != '-')
        return word[2] == '\0' ? NULL : word + 2 + (word[2] == '=');
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

bool word_has_value(const char *word) {
    return attached_value(word) != NULL;
}

static String written_name(const char *word) {
    return (String){word, strcspn(word, "=")};
}

static bool names_option(const char *word, const Option *option) {
    if (word[1] != '-')
        return word[1] == option->letter;
    return string_is(written_name(word + 2), option->name);
}

static const Option *find_with_group(const Command *command, const char *word,
                                     const OptionGroup **group) {
    for (*group = command->groups; *group < command->groups + OPTION_GROUP_LIMIT; (*group)++)
        for (const Option *option = (*group)->options; option && option->name; option++)
            if (names_option(word, option))
                return option;
    return NULL;
}

const Option *option_find(const Command *command, const char *word) {
    const OptionGroup *group;
    return find_with_group(command, word, &group);
}

static bool refuse(Error *error, const Option *option, const char *wanted, const char *text) {
    return error_fail(error, "--%s takes %s, not %s", option->name, wanted,
                      text_quote(error->arena, text));
}

static bool store_flag(const Option *option, const char *text, bool *flag, Error *error) {
    *flag = string_is_fold(string_of(text), "true") || text_equal(text, "1");
    return *flag || string_is_fold(string_of(text), "false") || text_equal(text, "0") ||
           refuse(error, option, "true, false or no value", text);
}

static bool store_count(const Option *option, const char *text, size_t *count, Error *error) {
    uint64_t number = 0;
    size_t maximum = option->maximum ? option->maximum : (size_t)INT64_MAX;
    if (string_to_uint64(string_of(text), &number) && number >= option->minimum &&
        number <= maximum) {
        *count = (size_t)number;
        return true;
    }
    const char *range = option->maximum ? text_format(error->arena, "to %zu", maximum) : "up";
    return refuse(error, option,
                  text_format(error->arena, "a whole number from %zu %s", option->minimum, range),
                  text);
}

static bool store_seed(const Option *option, const char *text, uint64_t *seed, Error *error) {
    int64_t negative = 0;
    if (string_to_uint64(string_of(text), seed))
        return true;
    if (!string_to_int64(string_of(text), &negative))
        return refuse(error, option, "a whole number that fits in 64 bits", text);
    *seed = (uint64_t)negative;
    return true;
}

static bool store_number(const Option *option, const char *text, double *number, Error *error) {
    char *end = NULL;
    *number = strtod(text, &end);
    return (end != text && *end == '\0' && isfinite(*number) && *number >= 0) ||
           refuse(error, option, "a number from 0 up", text);
}

static bool store_duration(const Option *option, const char *text, Duration *duration,
                           Error *error) {
    return (duration_parse(string_of(text), duration) && *duration > 0) ||
           refuse(error, option, "a duration above zero, such as 500ms, 30s or 2m", text);
}

static bool check_choice(const Option *option, const char *text, Error *error) {
    if (!option->choices)
        return true;
    NameList choices = names_split(error->arena, option->choices, '|');
    if (names_contain(&choices, text))
        return true;
    refuse(error, option,
           text_format(error->arena, "one of %s", names_join(error->arena, &choices, ", ")), text);
    const char *nearest = names_nearest(&choices, string_of(text));
    return nearest && error_hint(error, "did you mean \"%s\"?", nearest);
}

static bool store_list(Arena *arena, const Option *option, const char *text, NameList *list,
                       Error *error) {
    NameList pieces = names_split(arena, text, ',');
    LIST_EACH (const char *, piece, &pieces) {
        if (!check_choice(option, *piece, error))
            return false;
        LIST_PUSH(arena, list, *piece);
    }
    return true;
}

static bool store(Invocation *invocation, const OptionGroup *group, const Option *option,
                  const char *text) {
    void *field = (char *)invocation->options + group->offset + option->offset;
    Error *error = invocation->error;
    switch (option->kind) {
    case OPTION_FLAG:
        return store_flag(option, text, field, error);
    case OPTION_TEXT:
    case OPTION_PATH:
        *(const char **)field = text;
        return check_choice(option, text, error);
    case OPTION_LIST:
        return store_list(invocation->arena, option, text, field, error);
    case OPTION_REPEATED:
        LIST_PUSH(invocation->arena, (NameList *)field, text);
        return check_choice(option, text, error);
    case OPTION_COUNT:
        return store_count(option, text, field, error);
    case OPTION_SEED:
        return store_seed(option, text, field, error);
    case OPTION_NUMBER:
        return store_number(option, text, field, error);
    case OPTION_DURATION:
        return store_duration(option, text, field, error);
    }
    return false;
}

/* Comes after the user's words, so that a list's default is replaced rather than added to. */
static bool store_defaults(Invocation *invocation) {
    const OptionGroup *groups = invocation->command->groups;
    for (const OptionGroup *group = groups; group < groups + OPTION_GROUP_LIMIT; group++)
        for (const Option *option = group->options; option && option->name; option++)
            if (option->initial && !invocation_has(invocation, option->name) &&
                !store(invocation, group, option, option->initial))
                return false;
    return true;
}

static bool refuse_unknown(Invocation *invocation, const char *word) {
    Arena *arena = invocation->arena;
    OptionList options = command_options(arena, invocation->command);
    NameList names = {0};
    LIST_EACH (const Option *, option, &options)
        LIST_PUSH(arena, &names, (*option)->name);
    error_fail(invocation->error, "unknown flag %s", string_printable(arena, written_name(word)));

    String bare = written_name(word + strspn(word, "-"));
    const char *nearest = bare.length > 1 ? names_nearest(&names, bare) : NULL;
    for (size_t i = 0; !nearest && bare.length > 2 && i < names.count; i++)
        if (string_starts_with(string_of(names.items[i]), bare))
            nearest = names.items[i];
    return nearest && error_hint(invocation->error, "did you mean --%s?", nearest);
}

/* Reads the option at `*index`, and moves past its value if that is a word of its own. */
static bool parse_option(Invocation *invocation, const NameList *words, size_t *index) {
    const char *word = words->items[*index];
    const OptionGroup *group;
    const Option *option = find_with_group(invocation->command, word, &group);
    if (!option)
        return refuse_unknown(invocation, word);

    const char *text = attached_value(word);
    if (!text && option->kind == OPTION_FLAG)
        text = "true";
    if (!text && *index + 1 < words->count)
        text = words->items[++*index];
    if (!text)
        return error_fail(invocation->error, "--%s needs a value", option->name);
    names_add_unique(invocation->arena, &invocation->given, option->name);
    return store(invocation, group, option, text);
}

bool options_prepend(Invocation *invocation, const Option *option, const NameList *texts) {
    const OptionGroup *group;
    find_with_group(invocation->command, text_format(invocation->arena, "--%s", option->name),
                    &group);
    bool is_list = option->kind == OPTION_LIST || option->kind == OPTION_REPEATED;
    bool is_new = names_add_unique(invocation->arena, &invocation->given, option->name);
    if (!is_list && !is_new)
        return true;
    void *field = (char *)invocation->options + group->offset + option->offset;
    NameList *list = is_list ? field : NULL;
    NameList own = is_list && !is_new ? *list : (NameList){0};
    if (is_list)
        *list = (NameList){0};
    LIST_EACH (const char *const, text, texts)
        if (!store(invocation, group, option, *text))
            return false;
    LIST_EACH (const char *const, text, &own)
        LIST_PUSH(invocation->arena, list, *text);
    return true;
}

/* Holds the arguments against the command's "<required> [optional]..." pattern. */
static bool check_arguments(Invocation *invocation) {
    const char *pattern = invocation->command->arguments ? invocation->command->arguments : "";
    size_t given = invocation->arguments.count, allowed = 0;
    for (const char *at = strpbrk(pattern, "<["); at; at = strpbrk(at, "<[")) {
        String slot = {at, strcspn(at, *at == '<' ? ">" : "]") + 1};
        if (++allowed > given && *at == '<')
            return error_fail(invocation->error, "missing argument %s",
                              string_to_text(invocation->arena, slot));
        at += slot.length - 1;
    }
    if (given <= allowed || strstr(pattern, "..."))
        return true;
    return error_fail(invocation->error, "unexpected argument %s",
                      text_quote(invocation->arena, invocation->arguments.items[allowed]));
}

bool options_parse(Invocation *invocation, const NameList *words) {
    invocation->options = arena_alloc(invocation->arena, invocation->command->options_size);
    bool only_arguments = false;
    for (size_t index = 0; index < words->count; index++) {
        const char *word = words->items[index];
        if (only_arguments || !word_is_option(word))
            LIST_PUSH(invocation->arena, &invocation->arguments, word);
        else if (text_equal(word, "--"))
            only_arguments = true;
        else if (!parse_option(invocation, words, &index))
            return false;
    }
    return check_arguments(invocation) && store_defaults(invocation);
}
