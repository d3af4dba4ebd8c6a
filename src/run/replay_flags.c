/* Puts a replay where its run was: the same project, environment and API. */
#include <stdlib.h>

#include "base/file.h"
#include "data/yaml.h"
#include "model/curl_line.h"
#include "run/replay.h"

typedef enum { KEPT_TEXT, KEPT_PATH, KEPT_PAIR, KEPT_FLAG, KEPT_DURATION, KEPT_COMMAND } KeptKind;

/* A run may come from anywhere, so these are all that it can set. They are written in this order,
 * and replay_save needs --manifest first. */
static const struct {
    const char *flag;
    KeptKind kind;
    size_t offset;
} kept_flags[] = {
    {"--manifest", KEPT_PATH, offsetof(RunOptions, paths.manifest)},
    {"--graph", KEPT_PATH, offsetof(RunOptions, paths.graph)},
    {"--templates", KEPT_PATH, offsetof(RunOptions, paths.templates)},
    {"--domain", KEPT_PATH, offsetof(RunOptions, paths.domain)},
    {"--env-config", KEPT_PATH, offsetof(RunOptions, paths.environment)},
    {"--env", KEPT_TEXT, offsetof(RunOptions, environment.name)},
    {"--overlay", KEPT_PATH, offsetof(RunOptions, environment.overlay)},
    {"--oas-validate", KEPT_TEXT, offsetof(RunOptions, oas_mode)},
    {"--var", KEPT_PAIR, offsetof(RunOptions, environment.variables)},
    {"--override", KEPT_PAIR, offsetof(RunOptions, environment.url_overrides)},
    {"--timeout", KEPT_DURATION, offsetof(RunOptions, timeout)},
    {"--auth-command", KEPT_COMMAND, offsetof(RunOptions, access.auth_command)},
    {"--cacert", KEPT_PATH, offsetof(RunOptions, access.tls.ca_file)},
    {"--cert", KEPT_PATH, offsetof(RunOptions, access.tls.cert_file)},
    {"--key", KEPT_PATH, offsetof(RunOptions, access.tls.key_file)},
    {"--insecure", KEPT_FLAG, offsetof(RunOptions, access.tls.insecure_skip_verify)},
    {"--no-auto-overrides", KEPT_FLAG, offsetof(RunOptions, environment.no_auto_overrides)},
    {"--allow-remote-refs", KEPT_FLAG, offsetof(RunOptions, allow_remote_refs)},
};

void arguments_add(Arena *arena, NameList *words, const char *flag, const char *value) {
    if (!value)
        return;
    LIST_PUSH(arena, words, flag);
    LIST_PUSH(arena, words, value);
}

/* Secrets are hidden before a shell's quoting, which then writes a variable in their place. */
static void write_pairs(Arena *arena, const Session *session, NameList *words, const char *flag,
                        const NameList *pairs) {
    LIST_EACH (const char *const, pair, pairs)
        arguments_add(arena, words, flag,
                      secrets_hide_given(arena, session_secrets(session), string_of(*pair)).bytes);
}

/* NULL if the flag was not given. */
static const char *single_value(Arena *arena, KeptKind kind, const void *field, bool is_lasting) {
    if (kind == KEPT_DURATION) {
        long long length = *(const Duration *)field;
        return length > 0 ? text_format(arena, "%lldms", (length - 1) / MILLISECOND + 1) : NULL;
    }
    const char *text = *(const char *const *)field;
    /* The command may hold a password, and a report is no place to keep something to run. */
    if (text && kind == KEPT_COMMAND)
        return "COMMAND";
    return text && kind == KEPT_PATH && is_lasting ? path_absolute(arena, text) : text;
}

NameList replay_flags(Arena *arena, const Session *session, bool is_lasting) {
    RunOptions options = session->options;
    if (is_lasting)
        options.paths.manifest = session->project->manifest.path;
    NameList words = {0};
    for (size_t i = 0; i < COUNT_OF(kept_flags); i++) {
        const void *field = (const char *)&options + kept_flags[i].offset;
        const char *flag = kept_flags[i].flag;
        KeptKind kind = kept_flags[i].kind;
        if (kind == KEPT_PAIR)
            write_pairs(arena, session, &words, flag, field);
        else if (kind != KEPT_FLAG)
            arguments_add(arena, &words, flag, single_value(arena, kind, field, is_lasting));
        else if (*(const bool *)field)
            LIST_PUSH(arena, &words, flag);
    }
    return words;
}

static void add_pair(Arena *arena, NameList *given, const char *flag, const char *pair,
                     Error *error) {
    String key = {pair, strcspn(pair, "=") + (strchr(pair, '=') != NULL)};
    LIST_EACH (const char *const, own, given)
        if (string_starts_with(string_of(*own), key) ||
            string_starts_with(string_of(*own), STRING("*=")))
            return;
    if (strstr(pair, REDACTED))
        error_fail(error, "the run was given %s %s..., which held a secret: give it again", flag,
                   string_printable(arena, key));
    LIST_PUSH(arena, given, pair);
}

/* Returns how many words it took. */
static size_t apply(Arena *arena, const char *flag, const char *value, RunOptions *options,
                    Error *error) {
    for (size_t i = 0; i < COUNT_OF(kept_flags); i++) {
        void *field = (char *)options + kept_flags[i].offset;
        KeptKind kind = kept_flags[i].kind;
        if (!text_equal(flag, kept_flags[i].flag))
            continue;
        if (kind == KEPT_FLAG)
            *(bool *)field = true;
        else if (kind == KEPT_PAIR)
            add_pair(arena, field, flag, value, error);
        else if (kind == KEPT_DURATION && *(Duration *)field == 0)
            duration_parse(string_of(value), field);
        else if (kind == KEPT_COMMAND && !*(const char **)field)
            error_fail(error, "the run was given %s, which is never kept: give it again", flag);
        /* On another machine, the nearest project is the one that is meant. */
        else if (kind != KEPT_DURATION && !*(const char **)field &&
                 (kind == KEPT_TEXT || path_exists(value)))
            *(const char **)field = value;
        return kind == KEPT_FLAG ? 1 : 2;
    }
    return 2;
}

static void find_variables(Arena *arena, const Value *value, NameList *missing) {
    const char *name = string_to_text(arena, value_as_string(value_get(value, "var")));
    if (value_is_text(value_get(value, "source"), "env") && !getenv(name))
        names_add_unique(arena, missing, text_printable(arena, name));
    VALUE_EACH_MEMBER (member, value)
        if (!string_is(member->key, "otherAuth"))
            find_variables(arena, member->value, missing);
}

/* Loading would stop at the first of them. */
static void check_variables(Arena *arena, const char *project, Error *error) {
    Error ignored = {.arena = arena};
    const Source *source =
        source_read(arena, path_join(arena, project, "env.yaml"), MEGABYTE, &ignored);
    NameList missing = {0};
    find_variables(arena, source ? document_parse(arena, source, &ignored) : NULL, &missing);
    if (missing.count == 0)
        return;
    error_fail(error, "no file keeps the run's credentials, and %s %s not set",
               names_join(arena, &missing, " and "), missing.count == 1 ? "is" : "are");
    error_hint(error,
               "export each with the value that the run was given, or give its -H flags again");
}

bool replay_prepare(Arena *arena, const Replay *replay, RunOptions *options, Error *error) {
    const NameList *words = &replay->note.arguments;
    const char *project = path_join(arena, replay->run, REPLAY_PROJECT);
    if (!options->paths.manifest && path_is_directory(project)) {
        options->paths.manifest = project;
        options->environment.no_auto_overrides = true;
        check_variables(arena, project, error);
    }
    for (size_t i = 0; i < words->count;)
        i += apply(arena, words->items[i], i + 1 < words->count ? words->items[i + 1] : "", options,
                   error);
    options->instance.layers = replay->note.layers;
    options->seed = replay->note.seed;
    options->is_replay = true;
    return !error_failed(error);
}
