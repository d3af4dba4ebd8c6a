/* Chooses a run's environment, and answers questions about it. */
#include "project/environment.h"

#include <stdlib.h>

#include "names/credential_names.h"
#include "project/environment_block.h"
#include "project/environment_file.h"
#include "wire/address.h"

static void add_overlay(Arena *arena, const char *path, Environment *additions, Error *error) {
    const Value *document = path ? decode_read_file(arena, path, error) : NULL;
    Overlay overlay = {.path = path};
    Decoder decoder = {.arena = arena, .error = error};
    if (document && decode_shape(&decoder, document, &overlay_shape, &overlay))
        LIST_PUSH(arena, &additions->overlays, overlay);
}

static void add_url_override(Arena *arena, const char *flag, Environment *additions, Error *error) {
    String node, url;
    Address address;
    size_t first = error->problems.count;
    if (!string_cut(string_of(flag), '=', &node, &url) || !node.length || !url.length)
        error_fail(error, "--override takes NODE=URL, not %s", text_quote(arena, flag));
    else if (!address_parse(url, &address, NO_LOCATION, error))
        error_wrap(error, first, NO_LOCATION, "--override %s", string_printable(arena, node));
    else
        LIST_PUSH(arena, &additions->url_overrides,
                  (Override){string_to_text(arena, node), string_to_text(arena, url)});
}

static const char *chosen_name(const Manifest *manifest, const EnvironmentFlags *flags,
                               const Environment *additions, Location *location) {
    const char *variable = getenv("AAT_ENV_NAME");
    if (flags->name && *flags->name)
        return flags->name;
    if (variable && *variable)
        return variable;
    for (size_t i = additions->overlays.count; i-- > 0;)
        if (additions->overlays.items[i].environment)
            return additions->overlays.items[i].environment;
    if (manifest->default_environment)
        *location = manifest_entry_location(manifest, "defaultEnvironment");
    return manifest->default_environment;
}

static Environment *choose(Arena *arena, const EnvironmentFile *file, const Manifest *manifest,
                           const EnvironmentFlags *flags, const Environment *additions,
                           Error *error) {
    Map variables = {0};
    if (!environment_file_variables(arena, file, &flags->variables, &variables, error))
        return NULL;
    if (file->single && flags->name && *flags->name) {
        error_fail(error, "--env needs a file of several environments, and %s holds only %s",
                   text_quote(arena, file->path), text_quote(arena, file->single->name));
        return NULL;
    }
    if (file->single)
        return file->single;
    Location location = NO_LOCATION;
    const char *name = chosen_name(manifest, flags, additions, &location);
    if (!environment_file_check_name(file, name, location, error))
        return NULL;
    size_t first = error->problems.count;
    Environment *environment = environment_file_resolve(arena, file, name, &variables, error);
    error_wrap(error, first, NO_LOCATION, "in environment %s", text_quote(arena, name));
    return environment;
}

Environment *environment_load(Arena *arena, const Manifest *manifest, const EnvironmentFlags *flags,
                              Error *error) {
    static const char *const overlay_names[] = {".aat-overrides.yaml", "aat-overrides.yaml", NULL};
    size_t errors_before = error->error_count;
    if (!manifest->environment) {
        manifest_lacks(manifest, "environment", "--env-config", error);
        return NULL;
    }
    const EnvironmentFile *file = environment_file_load(arena, manifest->environment, error);
    Environment additions = {0};
    if (!flags->no_auto_overrides)
        add_overlay(arena, find_in_ancestors(arena, overlay_names), &additions, error);
    add_overlay(arena, flags->overlay, &additions, error);
    LIST_EACH (const char *const, flag, &flags->url_overrides)
        add_url_override(arena, *flag, &additions, error);
    if (!file || error->error_count > errors_before)
        return NULL;

    Environment *environment = choose(arena, file, manifest, flags, &additions, error);
    if (environment) {
        environment->overlays = additions.overlays;
        environment->url_overrides = additions.url_overrides;
    }
    return environment;
}

const char *environment_value(const Environment *environment, const char *key) {
    const NameList *readable = environment ? environment->readable_variables : NULL;
    const char *value = !readable || names_contain(readable, key) ? getenv(key) : NULL;
    if ((!value || !*value) && environment)
        value = map_get_text(&environment->values, key);
    return value && *value ? value : NULL;
}

const Auth *environment_run_auth(const Environment *environment, const Auth *plan_auth) {
    const Auth *auth = environment->auth;
    LIST_EACH (const Overlay, overlay, &environment->overlays)
        if (overlay->auth)
            auth = overlay->auth;
    return plan_auth ? plan_auth : auth;
}

Identity environment_other_user(const Environment *environment) {
    return (Identity){.auth = environment->other_auth,
                      .base_url = string_of(environment->base_url),
                      .query = environment->query,
                      .headers = &environment->headers};
}

static void add_overrides(const Secrets *secrets, const Overrides *overrides) {
    LIST_EACH (const Override, override, overrides) {
        secrets_add_auth(secrets, override->auth);
        secrets_add_file_headers(secrets, &override->headers);
        secrets_add_url(secrets, string_of(override->base_url));
    }
}

void secrets_add_environment(const Secrets *secrets, const Environment *environment) {
    secrets_add_auth(secrets, environment->auth);
    secrets_add_auth(secrets, environment->other_auth);
    secrets_add_file_headers(secrets, &environment->headers);
    secrets_add_url(secrets, string_of(environment->base_url));
    secrets_add_query(secrets, environment->query);
    add_overrides(secrets, &environment->overrides);
    add_overrides(secrets, &environment->url_overrides);
    LIST_EACH (const Overlay, overlay, &environment->overlays) {
        secrets_add_auth(secrets, overlay->auth);
        secrets_add_file_headers(secrets, &overlay->headers);
        add_overrides(secrets, &overlay->overrides);
    }
    MAP_EACH (entry, &environment->values)
        if (name_is_credential(entry->key))
            secrets_add_credential(secrets, SECRET_GIVEN, string_of(entry->value));
    LIST_EACH (const SecretReference, var, &environment->secret_vars) {
        String value = string_of(secret_read(var, NULL));
        if (given_value_is_secret(string_of(var->name), value))
            secrets_add_credential(secrets, SECRET_GIVEN, value);
        LIST_EACH (const Header, header, &environment->headers)
            if (string_equal(header->value, value))
                secrets_add_header(secrets, *header);
    }
    const SecretReference *llm_key = environment->llm_key;
    if (llm_key && llm_key->source)
        secrets_add(secrets, SECRET_GIVEN, string_of(secret_read(llm_key, NULL)));
}
