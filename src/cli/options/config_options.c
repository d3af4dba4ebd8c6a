#include "cli/options/config_options.h"

#include "base/file.h"
#include "cli/frame/options.h"
#include "data/json.h"
#include "names/words.h"

/* A flag replaces what the file says, but for these. Dropping the file's exclusions because one
 * more was typed would send what it was written to prevent. */
#define ADDED_TO "exclude header set other-set learn-from report"

const Option config_options[] = {
    {"config", OPTION_PATH, offsetof(ConfigFlags, path), "FILE",
     "An environment file whose `fuzz` block may hold the spec and any long flag; by "
     "default " FUZZ_CONFIG_NAME},
    {"env", OPTION_TEXT, offsetof(ConfigFlags, environment.name), "NAME",
     "The environment to use, if that file has several"},
    {"var", OPTION_REPEATED, offsetof(ConfigFlags, environment.variables), "KEY=VALUE",
     "Set a ${KEY} of that file"},
    {0},
};

typedef struct {
    const FuzzConfig *config;
    Decoder decoder;
    const Option *option;
    NameList texts;
} Entry;

static const char *from_file(const Entry *entry, String path) {
    Arena *arena = entry->decoder.arena;
    const char *text = string_to_text(arena, path);
    return strstr(text, "://") || text_equal(text, "-")
               ? text
               : path_join(arena, entry->config->directory, text);
}

/* Paths start at the file, also those in `KIND=PATH` and `NAME=@PATH`. */
static const char *with_path_rooted(const Entry *entry, String text) {
    Arena *arena = entry->decoder.arena;
    String name = string_of(entry->option->name), key, value;
    if (entry->option->kind == OPTION_PATH || text_equal(entry->option->placeholder, "FILE"))
        return from_file(entry, text);
    bool is_pair = string_cut(text, '=', &key, &value);
    if (is_pair && string_is(name, "report"))
        return text_format(arena, "%s=%s", string_to_text(arena, key), from_file(entry, value));
    if (is_pair && word_is_one_of(name, "set other-set") &&
        string_starts_with(value, STRING("@")) && !string_starts_with(value, STRING("@@")))
        return text_format(arena, "%s=@%s", string_to_text(arena, key),
                           from_file(entry, string_slice(value, 1, NOT_FOUND)));
    return string_to_text(arena, text);
}

static void add_text(Entry *entry, String text) {
    const char *rooted = with_path_rooted(entry, text);
    LIST_PUSH(entry->decoder.arena, &entry->texts, rooted);
}

static String pair_value(Arena *arena, const Value *value) {
    if (value_is_text(value_get(value, "source"), "env"))
        return string_format(arena, "{{env.%s}}",
                             string_to_text(arena, value_spelling(value_get(value, "var"))));
    return value->kind == VALUE_ARRAY || value->kind == VALUE_OBJECT ? json_encode(arena, value)
                                                                     : value_spelling(value);
}

static bool read_texts(Entry *entry, const Value *value) {
    Decoder *decoder = &entry->decoder;
    const Option *option = entry->option;
    bool is_list = option->kind == OPTION_LIST || option->kind == OPTION_REPEATED;
    const char *separator = !is_list                           ? NULL
                            : strchr(option->placeholder, '=') ? "="
                            : strchr(option->placeholder, ':') ? ": "
                                                               : NULL;
    bool flag = false;
    if (option->kind == OPTION_FLAG) {
        bool is_good = decode_boolean(decoder, value, &flag);
        add_text(entry, string_of(flag ? "true" : "false"));
        return is_good;
    }
    if (separator && value->kind == VALUE_OBJECT) {
        VALUE_EACH_MEMBER (member, value) {
            if (*separator == ':' && !decode_expect_scalar(decoder, member->value))
                return false;
            add_text(entry,
                     string_concat(decoder->arena,
                                   string_concat(decoder->arena, member->key, string_of(separator)),
                                   pair_value(decoder->arena, member->value)));
        }
        return true;
    }
    bool is_many = is_list && value->kind == VALUE_ARRAY;
    for (size_t i = 0; i < (is_many ? value->count : 1); i++) {
        const Value *item = is_many ? value->items[i] : value;
        if (!decode_expect_scalar(decoder, item))
            return false;
        add_text(entry, value_spelling(item));
    }
    return true;
}

static const Option *find_option(const Invocation *invocation, const Member *member) {
    Arena *arena = invocation->arena;
    Error *error = invocation->error;
    if (word_is_one_of(member->key, "auth-command config var")) {
        error_set(error, member_location(member), "--%s can be given only as a flag",
                  string_printable(arena, member->key));
        if (string_is(member->key, "auth-command"))
            error_hint(error, "no file can run a command");
        return NULL;
    }
    OptionList options = command_options(arena, invocation->command);
    NameList names = {0};
    const char *longer = NULL;
    LIST_PUSH(arena, &names, "spec");
    LIST_EACH (const Option *const, option, &options) {
        if (string_is(member->key, (*option)->name))
            return *option;
        LIST_PUSH(arena, &names, (*option)->name);
        if (string_equal(string_of((*option)->name),
                         string_concat(arena, STRING("fuzz-"), member->key)))
            longer = (*option)->name;
    }
    error_set(error, member_location(member), "unknown key %s", string_quote(arena, member->key));
    const char *nearest = longer ? longer : names_nearest(&names, member->key);
    if (nearest)
        error_hint(error, "did you mean \"%s\"?", nearest);
    else
        error_hint(error, "the keys of `fuzz` are spec and the long flags of aat fuzz --help");
    return NULL;
}

static void apply_member(Invocation *invocation, const FuzzConfig *config, const Member *member) {
    Error *error = invocation->error;
    Entry entry = {.config = config,
                   .decoder = {.arena = invocation->arena,
                               .error = error,
                               .key = string_printable(invocation->arena, member->key)}};
    if (string_is(member->key, "spec")) {
        if (decode_expect_scalar(&entry.decoder, member->value) && invocation->arguments.count == 0)
            LIST_PUSH(invocation->arena, &invocation->arguments,
                      from_file(&entry, value_spelling(member->value)));
        return;
    }
    entry.option = find_option(invocation, member);
    if (!entry.option || !read_texts(&entry, member->value) ||
        (invocation_has(invocation, entry.option->name) && !word_is_one_of(member->key, ADDED_TO)))
        return;
    size_t first = error->problems.count;
    if (!options_prepend(invocation, entry.option, &entry.texts))
        error_wrap(error, first, member->value->location, "under `fuzz`");
}

bool config_flags_apply(Invocation *invocation, const ConfigFlags *flags,
                        const FuzzConfig **config) {
    const EnvironmentFlags *environment = &flags->environment;
    *config = NULL;
    if (!flags->path && !path_exists(FUZZ_CONFIG_NAME))
        return (!environment->name && environment->variables.count == 0) ||
               error_fail(invocation->error, "--%s needs a config file, and there is no %s here",
                          environment->name ? "env" : "var", FUZZ_CONFIG_NAME);
    *config = fuzz_config_load(invocation->arena, flags->path ? flags->path : FUZZ_CONFIG_NAME,
                               environment, flags->default_name, invocation->error);
    VALUE_EACH_MEMBER (member, *config ? (*config)->flags : NULL)
        if (!value_is_unset(member->value))
            apply_member(invocation, *config, member);
    return !error_failed(invocation->error);
}
