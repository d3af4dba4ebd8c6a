#include "project/edited_file.h"

#include <sys/stat.h>

#include "base/file.h"
#include "data/yaml.h"
#include "data/yaml_update.h"
#include "project/decode.h"

EditedFile edited_file_open(Arena *arena, const char *path, Error *error) {
    EditedFile file = {.path = path};
    /* A device or a pipe is written to, and has nothing to keep. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return file;
    file.source = source_read(arena, path, PROJECT_FILE_LIMIT, error);
    const Value *old = file.source ? yaml_parse(arena, file.source, YAML_STRICT, error) : NULL;
    file.old = value_is(old, VALUE_OBJECT) ? old : NULL;
    return file;
}

EditedFile edited_file_with(Arena *arena, EditedFile file, const Value *document) {
    file.contents = file.old ? yaml_update(arena, file.source, file.old, document)
                             : yaml_encode(arena, document);
    return file;
}

/* Whether all the lines of `old` are in `new`, in their order. */
static bool keeps_every_line(String old, String new) {
    for (String line, other; string_next_piece(&old, '\n', &line);) {
        bool is_kept = line.length == 0;
        while (!is_kept && string_next_piece(&new, '\n', &other))
            is_kept = string_equal(line, other);
        if (!is_kept)
            return false;
    }
    return true;
}

/* The name is no YAML file's, so that the copy of a template is not loaded. */
static bool back_up(Arena *arena, const EditedFile *file, NameList *backups, Error *error) {
    const char *path = text_format(arena, "%s.bak", file->path);
    for (size_t number = 2; path_exists(path); number++)
        path = text_format(arena, "%s.bak%zu", file->path, number);
    LIST_PUSH(arena, backups, path);
    return file_write(path, file->source->text, 0666, error);
}

bool edited_file_differs(const EditedFile *file) {
    return !file->source || !string_equal(file->source->text, file->contents);
}

bool edited_files_write(Arena *arena, const EditedFiles *files, NameList *backups, Error *error) {
    LIST_EACH (const EditedFile, file, files) {
        if (!edited_file_differs(file))
            continue;
        bool loses_lines =
            file->source && !file->is_ours && !keeps_every_line(file->source->text, file->contents);
        if ((loses_lines && !back_up(arena, file, backups, error)) ||
            !file_write(file->path, file->contents, 0666, error))
            return false;
    }
    return true;
}
