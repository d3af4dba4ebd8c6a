#include "mcp/variables.h"

#include "base/file.h"
#include "wire/address.h"

#define DEEPEST_DIRECTORY 8

static bool is_name_byte(char c) {
    return ascii_is_alphanumeric(c) || c == '_';
}

/* Each KEY of an `env.KEY` inside braces, in any string. */
static void collect(Arena *arena, const Value *value, NameList *names) {
    VALUE_EACH_ITEM (item, value)
        collect(arena, item, names);
    VALUE_EACH_MEMBER (member, value)
        collect(arena, member->value, names);
    String text = value_as_string(value);
    for (size_t at = 0; (at = string_find(text, STRING("{{"), at)) != NOT_FOUND; at++) {
        String inner = string_trim(string_slice(text, at + 2, NOT_FOUND));
        if (!string_starts_with(inner, STRING("env.")))
            continue;
        size_t start = strlen("env."), end = start;
        while (end < inner.length && is_name_byte(inner.bytes[end]))
            end++;
        names_add_unique(arena, names, string_to_text(arena, string_slice(inner, start, end)));
    }
}

static bool assistant_can_write(const Project *project, const char *path) {
    LIST_EACH (const char *const, directory, &project->manifest.plans)
        if (path_is_inside(project->arena, *directory, path))
            return true;
    return false;
}

static void collect_in_file(const Project *project, const char *path, NameList *names) {
    Error ignored = {.arena = project->arena};
    if (path)
        collect(project->arena, decode_read_file(project->arena, path, &ignored), names);
}

static void collect_in_directory(const Project *project, const char *directory, int depth,
                                 NameList *names) {
    Arena *arena = project->arena;
    NameList entries = {0};
    if (!directory || depth > DEEPEST_DIRECTORY || assistant_can_write(project, directory) ||
        !directory_list(arena, directory, &entries, &(Error){.arena = arena}))
        return;
    LIST_EACH (const char *const, entry, &entries) {
        const char *path = path_join(arena, directory, *entry);
        if (path_is_directory(path))
            collect_in_directory(project, path, depth + 1, names);
        else if (path_is_yaml(path))
            collect_in_file(project, path, names);
    }
}

void variables_restrict(Project *project, const NameList *allowed) {
    Arena *arena = project->arena;
    const Manifest *manifest = &project->manifest;
    NameList *names = ARENA_NEW(arena, NameList);
    LIST_EACH (const char *const, name, allowed)
        LIST_PUSH(arena, names, *name);
    MAP_EACH (entry, &project->environment->values)
        LIST_PUSH(arena, names, string_to_text(arena, entry->key));
    collect_in_file(project, manifest->graph, names);
    collect_in_file(project, manifest->domain, names);
    collect_in_directory(project, manifest->layers, 0, names);
    collect_in_directory(project, manifest->workflows, 0, names);
    project->environment->readable_variables = names;
}

static bool check_variable(const Environment *environment, const char *name, Error *error) {
    if (names_contain(environment->readable_variables, name))
        return true;
    error_fail(error, "the plan reads the variable %s, which the project does not use",
               text_quote(error->arena, name));
    return error_hint(error, "the user can allow it by starting the server with --allow-env %s",
                      text_printable(error->arena, name));
}

static bool reads_variable(const Auth *auth, const char *variable) {
    for (size_t i = 0; auth && i < auth->credentials.count; i++)
        if (text_equal(auth->credentials.items[i].source, "env") &&
            text_equal(auth->credentials.items[i].variable, variable))
            return true;
    return false;
}

static bool is_own_token_server(const Environment *environment, const char *url) {
    return urls_share_address(url, environment->base_url) ||
           (environment->auth && urls_share_address(url, environment->auth->token_url));
}

/* A plan's auth may use the environment's own credentials: it sends them and cannot read them. */
static bool check_auth(const Environment *environment, const Auth *auth, Error *error) {
    for (size_t i = 0; auth && i < auth->credentials.count; i++) {
        const SecretReference *reference = &auth->credentials.items[i];
        if (!text_equal(reference->source, "env"))
            continue;
        if (!reads_variable(environment->auth, reference->variable) &&
            !reads_variable(environment->other_auth, reference->variable) &&
            !check_variable(environment, reference->variable, error))
            return false;
        if (auth->type == AUTH_OAUTH2 && !is_own_token_server(environment, auth->token_url))
            return error_fail(error,
                              "the plan would send the variable %s to a token server that the "
                              "environment does not use",
                              text_quote(error->arena, reference->variable));
    }
    return true;
}

bool variables_check_plan(const Project *project, const Value *document, const Plan *plan,
                          Error *error) {
    NameList names = {0};
    collect(error->arena, document, &names);
    LIST_EACH (const SecretReference, header, &plan->secret_headers)
        if (text_equal(header->source, "env"))
            LIST_PUSH(error->arena, &names, header->variable);
    LIST_EACH (const char *const, name, &names)
        if (!check_variable(project->environment, *name, error))
            return false;
    return check_auth(project->environment, plan->auth, error);
}
