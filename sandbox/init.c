/* init.c: writes out the example project. */
#include <stdio.h>

#include "base/file.h"
#include "commands.h"
#include "example.h"

typedef struct {
    bool force;
} InitOptions;

static bool check_empty(Arena *arena, const char *directory, Error *error) {
    NameList names = {0};
    if (path_exists(directory) && !directory_list(arena, directory, &names, error))
        return false;
    if (names.count == 0)
        return true;
    error_fail(error, "%s is not empty", text_quote(arena, directory));
    return error_hint(error, "name a new folder, or add --force to write over the example's files");
}

static bool write_project(Arena *arena, const char *directory, bool force, Error *error) {
    if (!force && !check_empty(arena, directory, error))
        return false;
    size_t count = 0;
    for (const EmbeddedFile *file = shop_files; file->path; file++, count++)
        if (!file_write(path_join(arena, directory, file->path), file->contents, 0666, error))
            return false;
    printf("Wrote the shop project (%zu files) to %s\n"
           "Start `aat-sandbox serve`, then run there: aat run plan smoke --fuzz addItem\n",
           count, string_printable(arena, string_of(directory)));
    return true;
}

static ExitCode init(const Invocation *invocation) {
    const InitOptions *options = invocation->options;
    const char *directory = invocation_argument(invocation, 0);
    if (*directory == '\0')
        return invocation_fail(invocation, "the folder's name is empty");
    return write_project(invocation->arena, directory, options->force, invocation->error)
               ? EXIT_OK
               : EXIT_FAILED;
}

static const Option option_table[] = {
    {"force", OPTION_FLAG, offsetof(InitOptions, force), NULL,
     "Write into a folder that has files, replacing the example's own"},
    {0},
};

const Command command_init = {
    .name = "init",
    .arguments = "<dir>",
    .summary = "Write the shop's aat project into a folder",
    .example = "aat-sandbox init shop",
    .groups = {{option_table}},
    .options_size = sizeof(InitOptions),
    .run = init,
};
