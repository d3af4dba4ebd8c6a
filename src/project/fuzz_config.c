#include "project/fuzz_config.h"

#include <stdlib.h>

#include "base/file.h"
#include "project/environment_file.h"

static bool read_single(Arena *arena, const Value *document, const EnvironmentFlags *flags,
                        FuzzConfig *config, Error *error) {
    if (flags->name || flags->variables.count > 0)
        return error_fail(error, "--%s needs a file of several environments, and %s holds one",
                          flags->name ? "env" : "var", text_quote(arena, config->path));
    bool has_url = !value_is_empty(value_get(document, "apiBaseUrl"));
    Value *whole = value_copy_shallow(arena, document);
    if (!value_get(document, "environment"))
        value_add_text(arena, whole, "environment", UNNAMED_ENVIRONMENT);
    if (!has_url)
        value_set(arena, whole, STRING("apiBaseUrl"), value_text(arena, "http://unset.invalid"));
    Environment *environment = environment_decode(arena, whole, config->directory, error);
    if (!environment)
        return false;
    environment->base_url = has_url ? environment->base_url : NULL;
    config->environment = environment;
    config->block = document;
    config->flags = value_get(document, "fuzz");
    config->serves_plans = has_url && (config->flags || value_get(document, "environment"));
    return true;
}

static const char *chosen_name(Arena *arena, const EnvironmentFile *file,
                               const EnvironmentFlags *flags, const char *default_name,
                               Error *error) {
    const char *variable = getenv("AAT_ENV_NAME");
    const Value *written = value_get(value_get(file->shared, "fuzz"), "env");
    NameList names = environment_file_names(arena, file);
    const char *name = flags->name             ? flags->name
                       : variable && *variable ? variable
                       : written               ? string_to_text(arena, value_spelling(written))
                       : default_name          ? default_name
                       : names.count == 1      ? names.items[0]
                                               : NULL;
    if (environment_file_check_name(file, name, (Location){value_location(written).source}, error))
        return name;
    if (!name)
        error_hint(error, "give --env, or write `env: NAME` under `fuzz`");
    return NULL;
}

static bool read_several(Arena *arena, const EnvironmentFlags *flags, const char *default_name,
                         FuzzConfig *config, Error *error) {
    const EnvironmentFile *file = environment_file_load(arena, config->path, error);
    Map variables = {0};
    if (!file || !environment_file_variables(arena, file, &flags->variables, &variables, error) ||
        !(config->name = chosen_name(arena, file, flags, default_name, error)))
        return false;
    config->environment = environment_file_resolve(arena, file, config->name, &variables, error);
    if (!config->environment || !secrets_are_set(&config->environment->secret_vars, error))
        return false;
    Value *block =
        value_copy_shallow(arena, environment_file_merged(arena, file, config->name, error));
    const Value *written = value_get(block, "vars");
    Value *vars = written ? value_copy_shallow(arena, written) : value_object(arena);
    MAP_EACH (variable, &variables)
        value_set(arena, vars, variable->key, value_text(arena, variable->value));
    value_set(arena, block, STRING("vars"), vars);
    config->block = block;
    config->flags = value_get(environment_fill(arena, block, &variables, NULL, error), "fuzz");
    config->serves_plans = variables.count == 0 && config->environment->base_url;
    return true;
}

Value *tls_settings_encode(Arena *arena, const TlsSettings *tls) {
    const char *const keys[] = {"caFile", "certFile", "keyFile"};
    const char *const paths[] = {tls->ca_file, tls->cert_file, tls->key_file};
    Value *block = value_object(arena);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        value_add_text(arena, block, keys[i], paths[i] ? path_absolute(arena, paths[i]) : NULL);
    value_add_text(arena, block, "serverName", tls->server_name);
    value_add_flag(arena, block, "insecureSkipVerify", tls->insecure_skip_verify);
    return block->count > 0 ? block : NULL;
}

static const Value *only_environment(Arena *arena, const FuzzConfig *config) {
    static const char *const others[] = {"fuzz", "environment", "environments", "extends",
                                         "llm",  "notes",       "grpc"};
    Value *block = value_copy_shallow(arena, config->block);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        value_set(arena, block, string_of(others[i]), NULL);
    value_set(arena, block, STRING("tls"), tls_settings_encode(arena, &config->environment->tls));
    return block;
}

const FuzzConfig *fuzz_config_load(Arena *arena, const char *path, const EnvironmentFlags *flags,
                                   const char *default_name, Error *error) {
    FuzzConfig *config = ARENA_NEW(arena, FuzzConfig);
    *config = (FuzzConfig){.path = path, .directory = path_directory(arena, path)};
    const Value *document = decode_read_file(arena, path, error);
    if (!document || error_failed(error))
        return NULL;
    if (value_is_unset(document))
        document = value_object(arena);
    if (document->kind != VALUE_OBJECT || value_get(document, "openapi") ||
        value_get(document, "swagger") || value_get(document, "log") ||
        value_get(document, "info")) {
        error_set(error, (Location){document->location.source}, "this is not a config file");
        error_hint(error, "that is a mapping with keys such as apiBaseUrl, auth and fuzz");
        return NULL;
    }
    if (!(environment_document_holds_several(document)
              ? read_several(arena, flags, default_name, config, error)
              : read_single(arena, document, flags, config, error)))
        return NULL;
    config->block = only_environment(arena, config);
    return config;
}
