#include "cli/options/project_options.h"
#include "project/environment_file.h"
#include "report/redactor.h"

static const Option options[] = {
    {"env-config", OPTION_PATH, offsetof(PathFlags, environment), "FILE",
     "The environment file, in place of the manifest's"},
    {0},
};

static const char *without_secrets(Arena *arena, const char *url) {
    Redactor *redactor = redactor_create(arena);
    secrets_add_url(redactor_secrets(redactor), string_of(url));
    return redact_text(arena, redactor, url);
}

static const char *base_url_text(Arena *arena, const EnvironmentFile *file, const char *name) {
    Error problems = {.arena = arena};
    const Environment *environment =
        environment_file_resolve(arena, file, name, &(Map){0}, &problems);
    if (!environment)
        return text_format(arena, "(error: %s)", error_message(arena, &problems));
    return environment->base_url ? without_secrets(arena, environment->base_url) : "(no base URL)";
}

static ExitCode run(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Error *error = invocation->error;
    Manifest manifest;
    if (!manifest_find(arena, invocation->options, &manifest, error) ||
        !(manifest.environment ||
          manifest_lacks(&manifest, "environment", "--env-config", error)) ||
        !manifest_check_path(&manifest, "environment", manifest.environment, error))
        return EXIT_ERROR;
    const EnvironmentFile *file = environment_file_load(arena, manifest.environment, error);
    if (!file)
        return EXIT_ERROR;

    Buffer out = {.arena = arena};
    if (file->single)
        buffer_format(&out, "Single environment: %s (%s)\n",
                      text_printable(arena, file->single->name),
                      text_printable(arena, without_secrets(arena, file->single->base_url)));
    NameList names = environment_file_names(arena, file);
    LIST_EACH (const char *const, name, &names)
        buffer_format(&out, "  %-12s %s\n", text_printable(arena, *name),
                      text_printable(arena, base_url_text(arena, file, *name)));
    command_print(buffer_string(&out));
    return EXIT_OK;
}

const Command command_env_list = {
    .name = "env list",
    .summary = "List the environments and their base URLs",
    .example = "aat env list",
    .groups = {{manifest_options}, {options}},
    .options_size = sizeof(PathFlags),
    .run = run,
};
