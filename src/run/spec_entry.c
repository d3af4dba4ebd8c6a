#include "run/spec_entry.h"

#include "base/file.h"
#include "infer/given/precedents.h"
#include "infer/given/project_flows.h"
#include "infer/given/set.h"
#include "infer/login.h"
#include "run/spec_login.h"
#include "run/spec_session.h"

static bool read_catalog(Session *session, const SpecRequest *request, const OpenApi *spec,
                         SpecEntry *entry, Error *error) {
    Error problems = {.arena = session->arena};
    entry->catalog = catalog_create(session->arena, spec, &request->selector, &problems);
    if (!entry->catalog) {
        error_append(error, &problems);
        return false;
    }
    LIST_EACH (const Problem, warning, &problems.problems)
        LIST_PUSH(session->arena, &session->warnings, warning->message);
    return true;
}

static bool has_other_user(const Access *access) {
    return access->other_user || access->other_headers.count > 0 ||
           access->other_query_key.name.length > 0 ||
           (access->config && access->config->environment->other_auth);
}

static bool read_settings(Session *session, SpecRequest *request, SpecEntry *entry, Error *error) {
    const SetReader reader = {.arena = session->arena,
                              .catalog = entry->catalog,
                              .secrets = session_secrets(session),
                              .access = &request->access,
                              .given = &entry->given,
                              .variables = &entry->variables,
                              .error = error};
    LIST_EACH (const char *const, flag, &request->settings)
        set_read(&reader, *flag);
    LIST_EACH (const char *const, flag, &request->other_settings)
        set_read_other(&reader, *flag);
    if (request->access.other_values.count > 0 && !has_other_user(&request->access)) {
        error_fail(error, "--other-set gives the second user a value, but there is no such user");
        error_hint(error, "give --other-user or --other-header, or otherAuth in the config file");
    }
    return !error_failed(error);
}

static bool learn(Arena *arena, const Recording *recording, SpecEntry *entry, Error *error) {
    const char *name = text_printable(arena, recording->name);
    size_t count =
        precedents_take(arena, recording, entry->catalog, &entry->precedents, &entry->given);
    LIST_PUSH(
        arena, &entry->notes,
        text_format(arena, "%s has calls of %zu operation%s", name, count, text_plural(count)));
    return count > 0 ||
           error_fail(error, "--learn-from %s: none of its calls is of an operation of the spec",
                      name);
}

static bool read_recordings(Arena *arena, const NameList *paths, SpecEntry *entry, Error *error) {
    LIST_EACH (const char *const, path, paths) {
        String text;
        const Recording *recording = file_read(arena, *path, OPENAPI_SIZE_LIMIT, &text, error)
                                         ? recording_parse(arena, *path, text, error)
                                         : NULL;
        if (!recording || !learn(arena, recording, entry, error))
            return false;
    }
    return true;
}

/* The cookie that it hands out would make every later request another user's. */
static void skip_other_logins(const Catalog *catalog) {
    LIST_EACH (const Operation *const, each, &catalog->operations) {
        Operation *operation = (Operation *)*each;
        if (operation_starts_session(operation) && !operation->is_named && !operation->skipped)
            operation->skipped = "it would replace the run's session cookie";
    }
}

static void note_config(Arena *arena, const FuzzConfig *config, SpecEntry *entry) {
    LIST_PUSH(arena, &entry->notes,
              text_format(arena, "using %s%s%s", config->path, config->name ? ", environment " : "",
                          config->name ? config->name : ""));
    LIST_EACH (const Override, override, &config->environment->overrides)
        if (override->base_url)
            LIST_PUSH(arena, &entry->notes,
                      text_format(arena, "it sends %s to %s", override->match, override->base_url));
}

bool spec_enter(Session *session, SpecRequest *request, SpecEntry *entry, Error *error) {
    Arena *arena = session->arena;
    Access *access = &request->access;
    const Recording *source = NULL;
    if (access->config)
        note_config(arena, access->config, entry);
    const OpenApi *spec =
        spec_login_check(access, error)
            ? spec_session_load(session, access, request->spec, &entry->spec_text, &source, error)
            : NULL;
    if (!spec || !read_catalog(session, request, spec, entry, error) ||
        !read_settings(session, request, entry, error) ||
        (request->project && !project_flows_take(arena, request->project, entry->catalog,
                                                 &entry->precedents, &entry->given, error)) ||
        (source && !learn(arena, source, entry, error)) ||
        !read_recordings(arena, &request->recordings, entry, error) ||
        !spec_login(session, access, entry->catalog, &entry->notes, error))
        return false;
    const Auth *auth = session->project->environment->auth;
    if (auth && auth->is_cookie_session)
        skip_other_logins(entry->catalog);
    return true;
}
