/* init.c: writes out an example project. */
#include <stdio.h>

#include "base/file.h"
#include "commands.h"
#include "example.h"

typedef struct {
    const char *example;
    bool force;
} InitOptions;

typedef struct {
    const char *name;
    const EmbeddedFile *files;
    const char *first_command;
} Example;

static const Example examples[] = {
    {"shop", shop_files, "aat run plan smoke --fuzz addItem"},
    {"grpc-payments", grpc_payments_files, "aat run plan charge --fuzz charge"},
};

/* The first one if `name` is NULL. */
static const Example *find_example(const char *name) {
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (!name || text_equal(name, examples[i].name))
            return &examples[i];
    return NULL;
}

static bool check_empty(Arena *arena, const char *directory, Error *error) {
    NameList names = {0};
    if (path_exists(directory) && !directory_list(arena, directory, &names, error))
        return false;
    if (names.count == 0)
        return true;
    error_fail(error, "%s is not empty", text_quote(arena, directory));
    return error_hint(error, "name a new folder, or add --force to write over the example's files");
}

static bool write_project(Arena *arena, const Example *example, const char *directory, bool force,
                          Error *error) {
    if (!force && !check_empty(arena, directory, error))
        return false;
    size_t count = 0;
    for (const EmbeddedFile *file = example->files; file->path; file++, count++)
        if (!file_write(path_join(arena, directory, file->path), file->contents, 0666, error))
            return false;
    printf("Wrote the %s project (%zu files) to %s\n"
           "Start `aat-sandbox serve`, then run there: %s\n",
           example->name, count, string_printable(arena, string_of(directory)),
           example->first_command);
    return true;
}

static ExitCode init(const Invocation *invocation) {
    const InitOptions *options = invocation->options;
    const char *directory = invocation_argument(invocation, 0);
    if (*directory == '\0')
        return invocation_fail(invocation, "the folder's name is empty");
    const Example *example = find_example(options->example);
    if (!example)
        return invocation_fail(invocation,
                               "no example is named %s; there are shop and grpc-payments",
                               text_quote(invocation->arena, options->example));
    return write_project(invocation->arena, example, directory, options->force, invocation->error)
               ? EXIT_OK
               : EXIT_FAILED;
}

static const Option option_table[] = {
    {"example", OPTION_TEXT, offsetof(InitOptions, example), "NAME",
     "Which project: shop (the default) or grpc-payments"},
    {"force", OPTION_FLAG, offsetof(InitOptions, force), NULL,
     "Write into a folder that has files, replacing the example's own"},
    {0},
};

const Command command_init = {
    .name = "init",
    .arguments = "<dir>",
    .summary = "Write an example aat project into a folder",
    .example = "aat-sandbox init shop",
    .groups = {{option_table}},
    .options_size = sizeof(InitOptions),
    .run = init,
};
