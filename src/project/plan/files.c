#include "project/plan/files.h"

#include "base/file.h"
#include "base/map.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    Map visited; /* absolute paths: directories may overlap, and links may loop */
    PlanFiles *files;
    Error *error;
} Listing;

/* `prefix` is the directory's own name within the plan directory: "" or ending in a slash. */
static bool list_directory(Listing *listing, const char *directory, const char *prefix) {
    Arena *arena = listing->arena;
    if (!map_put_text(arena, &listing->visited, path_absolute(arena, directory), directory))
        return true;
    NameList names = {0};
    if (!directory_list(arena, directory, &names, listing->error))
        return false;
    bool ok = true;
    LIST_EACH (const char *const, name, &names) {
        if (**name == '.')
            continue;
        const char *path = path_join(arena, directory, *name);
        if (path_is_directory(path))
            ok &= list_directory(listing, path, text_format(arena, "%s%s/", prefix, *name));
        else if (path_is_yaml(path))
            LIST_PUSH(arena, listing->files,
                      (PlanFile){path, text_format(arena, "%s%s", prefix,
                                                   path_without_extension(arena, *name))});
    }
    return ok;
}

static int compare_files(const void *left, const void *right) {
    const PlanFile *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

bool plan_files_list(Arena *arena, const NameList *directories, PlanFiles *files, Error *error) {
    Listing listing = {.arena = arena, .files = files, .error = error};
    bool ok = true;
    LIST_EACH (const char *const, directory, directories) {
        size_t first = files->count;
        if (path_exists(*directory))
            ok &= list_directory(&listing, *directory, "");
        if (files->count > first)
            qsort(files->items + first, files->count - first, sizeof(PlanFile), compare_files);
    }
    return ok;
}

static void hint_at_plans(Arena *arena, const NameList *directories, const PlanFiles *files,
                          const char *written, Error *error) {
    NameList names = {0};
    LIST_EACH (const PlanFile, file, files) {
        if (text_equal(path_base(file->name), written)) {
            error_hint(error, "did you mean %s?", text_quote(arena, file->name));
            return;
        }
        LIST_PUSH(arena, &names, file->name);
    }
    if (names.count > 0)
        error_suggest(error, string_of(written), &names);
    else if (directories->count == 0)
        error_hint(error, "the manifest names no \"plans\" directory");
    else
        error_hint(error, "there is no YAML file in %s",
                   text_printable(arena, names_join(arena, directories, ", ")));
}

static bool is_selected(Arena *arena, const PlanFile *file, const char *filter) {
    const char *full_name = text_format(arena, "%s%s", file->name, path_extension(file->path));
    size_t length = strlen(filter);
    return text_equal(filter, ".") || text_equal(file->name, filter) ||
           text_equal(full_name, filter) ||
           (strncmp(file->name, filter, length) == 0 && file->name[length] == '/');
}

static bool select_absolute(Arena *arena, const char *path, PlanFiles *files, Error *error) {
    if (path_exists(path) && !path_is_directory(path)) {
        LIST_PUSH(arena, files, (PlanFile){path, path_without_extension(arena, path_base(path))});
        return true;
    }
    size_t first = files->count;
    const NameList directory = {.items = &path, .count = 1};
    return plan_files_list(arena, &directory, files, error) &&
           (files->count > first ||
            error_fail(error, "no plans found in %s", text_quote(arena, path)));
}

bool plan_files_select(Arena *arena, const NameList *directories, const char *filter,
                       PlanFiles *files, Error *error) {
    if (filter && *filter == '/')
        return select_absolute(arena, filter, files, error);
    PlanFiles all = {0};
    if (!plan_files_list(arena, directories, &all, error))
        return false;
    const char *wanted = filter && *filter ? path_clean(arena, filter) : ".";
    size_t first = files->count;
    LIST_EACH (const PlanFile, file, &all)
        if (is_selected(arena, file, wanted))
            LIST_PUSH(arena, files, *file);
    if (files->count > first)
        return true;
    if (all.count == 0)
        error_fail(error, "no plans found");
    else
        error_fail(error, "no plans found for %s", text_quote(arena, wanted));
    hint_at_plans(arena, directories, &all, wanted, error);
    return false;
}

static bool is_file(const char *path) {
    return path_exists(path) && !path_is_directory(path);
}

const char *plan_file_lookup(Arena *arena, const NameList *directories, const char *name,
                             Error *error) {
    static const char *const extensions[] = {"", ".yaml", ".yml"};
    LIST_EACH (const char *const, directory, directories) {
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            const char *path =
                path_join(arena, *directory, text_format(arena, "%s%s", name, extensions[i]));
            if (path_is_yaml(path) && is_file(path))
                return path;
        }
    }
    /* The listing also knows extensions in capitals. */
    PlanFiles files = {0};
    plan_files_list(arena, directories, &files, &(Error){.arena = arena});
    LIST_EACH (const PlanFile, file, &files)
        if (text_equal(file->name, name))
            return file->path;
    error_fail(error, "plan %s not found", text_quote(arena, name));
    hint_at_plans(arena, directories, &files, name, error);
    return NULL;
}

const char *plan_file_find(Arena *arena, const NameList *directories, const char *argument,
                           Error *error) {
    return is_file(argument) ? argument : plan_file_lookup(arena, directories, argument, error);
}
