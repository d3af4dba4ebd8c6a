#include "report/archive/locate.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/random.h"
#include "report/archive/bundle.h"
#include "report/archive/journal.h"
#include "report/archive/reader.h"
#include "report/batch_document.h"

#define ID_TIME_FORMAT "%Y%m%d-%H%M%S"
#define ID_TIME_LENGTH (sizeof "YYYYMMDD-HHMMSS" - 1)
#define NAMES_LISTED 10

const char *archive_new_id(Arena *arena, const char *prefix) {
    time_t now = (time_t)(clock_now() / SECOND);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, ID_TIME_FORMAT, localtime_r(&now, &local));
    Random random = random_unseeded();
    return text_format(arena, "%s-%s-%08x", prefix, stamp, (unsigned)random_next(&random));
}

bool archive_name_is_id_like(const char *name) {
    return string_starts_with(string_of(name), STRING("run-")) ||
           string_starts_with(string_of(name), STRING("batch-"));
}

bool archive_id_time(const char *name, int64_t *unix_seconds) {
    if (!archive_name_is_id_like(name))
        return false;
    const char *stamp = strchr(name, '-') + 1;
    struct tm local = {.tm_isdst = -1};
    const char *end = strptime(stamp, ID_TIME_FORMAT, &local);
    if (!end || (size_t)(end - stamp) != ID_TIME_LENGTH || (*end && *end != '-'))
        return false;
    *unix_seconds = mktime(&local);
    return true;
}

static bool open_directory(Arena *arena, const char *directory, const char *name,
                           Archive *archive) {
    static const char *const files[] = {BATCH_FILE, ARCHIVE_FILE, JOURNAL_FILE};
    *archive = (Archive){.name = name, .directory = directory};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        archive->is_batch = text_equal(files[i], BATCH_FILE);
        archive->shown_path = archive->file = path_join(arena, directory, files[i]);
        if (path_exists(archive->file))
            return true;
    }
    /* A batch gets its file only when it ends. */
    archive->is_batch = true;
    archive->shown_path = archive->file = path_join(arena, directory, BATCH_FILE);
    return string_starts_with(string_of(name), STRING("batch-")) && path_is_directory(directory);
}

bool archive_open_child(Arena *arena, const char *directory, const char *name, Archive *archive) {
    if (!*name || strchr(name, '/') || text_equal(name, ".") || text_equal(name, ".."))
        return false;
    return open_directory(arena, path_join(arena, directory, name), name, archive) &&
           path_is_inside(arena, directory, archive->file);
}

typedef struct {
    Archive archive;
    bool has_id;
    int64_t started;
    Instant written;
} Dated;

static int compare_newest_first(const void *left, const void *right) {
    const Dated *a = left, *b = right;
    if (a->has_id != b->has_id)
        return a->has_id ? -1 : 1;
    if (a->started != b->started)
        return a->started > b->started ? -1 : 1;
    if (a->written != b->written)
        return a->written > b->written ? -1 : 1;
    return strcmp(b->archive.name, a->archive.name);
}

/* An ID tells the second; within it, the files' times decide. Saved names come last. */
static void sort_newest_first(Arena *arena, Archives *archives) {
    if (archives->count < 2)
        return;
    Dated *dated = ARENA_ARRAY(arena, Dated, archives->count);
    for (size_t i = 0; i < archives->count; i++) {
        dated[i].archive = archives->items[i];
        dated[i].has_id = archive_id_time(archives->items[i].name, &dated[i].started);
        struct stat status;
        if (stat(archives->items[i].file, &status) == 0)
            dated[i].written = (Instant)((uint64_t)status.st_mtim.tv_sec * SECOND +
                                         (uint64_t)status.st_mtim.tv_nsec);
    }
    qsort(dated, archives->count, sizeof *dated, compare_newest_first);
    for (size_t i = 0; i < archives->count; i++)
        archives->items[i] = dated[i].archive;
}

Archives archive_list(Arena *arena, const char *directory) {
    Archives archives = {0};
    NameList names = {0};
    Error ignored = {.arena = arena};
    directory_list(arena, directory, &names, &ignored);
    LIST_EACH (const char *, name, &names) {
        Archive archive;
        if (**name != '.' && archive_open_child(arena, directory, *name, &archive))
            LIST_PUSH(arena, &archives, archive);
    }
    sort_newest_first(arena, &archives);
    return archives;
}

Archives archive_list_runs(Arena *arena, const char *root) {
    Archives runs = {0}, all = archive_list(arena, root);
    LIST_EACH (Archive, archive, &all) {
        Archives inner =
            archive->is_batch ? archive_list(arena, archive->directory) : (Archives){archive, 1, 1};
        LIST_EACH (Archive, run, &inner) {
            run->batch_name = archive->is_batch ? archive->name : NULL;
            if (!run->is_batch)
                LIST_PUSH(arena, &runs, *run);
        }
    }
    sort_newest_first(arena, &runs);
    return runs;
}

static const char *first_names(Arena *arena, NameList names) {
    size_t count = names.count;
    if (count <= NAMES_LISTED)
        return names_join(arena, &names, ", ");
    names.count = NAMES_LISTED;
    return text_format(arena, "%s and %zu more", names_join(arena, &names, ", "),
                       count - NAMES_LISTED);
}

static bool fail_unknown(Arena *arena, const char *root, const char *name, Error *error) {
    Archives all = archive_list(arena, root);
    NameList names = {0};
    LIST_EACH (const Archive, archive, &all)
        LIST_PUSH(arena, &names, text_printable(arena, archive->name));
    if (names.count == 0)
        return error_fail(error, "no run %s: there are no runs in %s", text_quote(arena, name),
                          root);
    return error_fail(error, "no run %s in %s; newest first, it has %s", text_quote(arena, name),
                      root, first_names(arena, names));
}

static bool find_in_batch(Arena *arena, const Archive *batch, const char *name, Archive *run,
                          Error *error) {
    if (archive_open_child(arena, batch->directory, name, run) && !run->is_batch) {
        run->batch_name = batch->name;
        return true;
    }
    const BatchDocument *document = archive_read_batch(arena, batch, error);
    if (!document)
        return false;
    NameList all = {0}, matching = {0};
    LIST_EACH (const BatchRun, entry, &document->runs) {
        Archive candidate;
        if (!archive_batch_run(arena, batch, entry, &candidate))
            continue;
        const char *full_name = batch_run_name(arena, entry);
        const char *label =
            text_format(arena, "%s (%s)", full_name, text_printable(arena, entry->run_id));
        LIST_PUSH(arena, &all, label);
        if (text_equal(entry->plan_name, name) || text_equal(full_name, name)) {
            LIST_PUSH(arena, &matching, label);
            *run = candidate;
        }
    }
    if (matching.count > 1)
        return error_fail(error, "%s ran %zu times in %s; name one of these by its ID: %s",
                          text_quote(arena, name), matching.count, batch->name,
                          first_names(arena, matching));
    return matching.count == 1 ||
           error_fail(error, "no run %s in %s; it has %s", text_quote(arena, name), batch->name,
                      all.count > 0 ? first_names(arena, all) : "none");
}

static bool open_named(Arena *arena, const char *root, const char *name, Archive *archive) {
    return archive_open_child(arena, root, name, archive) ||
           archive_open_child(arena, root, text_format(arena, "!%s", name), archive);
}

bool archive_find(Arena *arena, const char *root, const char *name, Archive *archive,
                  Error *error) {
    const char *slash = strchr(name, '/');
    if (slash) {
        const char *batch_name = string_to_text(arena, (String){name, (size_t)(slash - name)});
        Archive batch;
        if (open_named(arena, root, batch_name, &batch) && batch.is_batch)
            return find_in_batch(arena, &batch, slash + 1, archive, error);
        return fail_unknown(arena, root, name, error);
    }
    bool wants_latest = text_equal(name, "latest");
    if (!wants_latest && archive_open_child(arena, root, name, archive))
        return true;
    Archives runs = archive_list_runs(arena, root);
    LIST_EACH (const Archive, run, &runs) {
        if (wants_latest || text_equal(run->name, name)) {
            *archive = *run;
            return true;
        }
    }
    return open_named(arena, root, name, archive) || fail_unknown(arena, root, name, error);
}

static const char *name_of_directory(Arena *arena, const char *directory) {
    return path_base(path_absolute(arena, directory));
}

bool archive_open_path(Arena *arena, const char *path, Archive *archive, Error *error) {
    if (!path_exists(path))
        return error_fail(error, "no such file or directory: %s", path);
    if (path_is_directory(path))
        return open_directory(arena, path_clean(arena, path), name_of_directory(arena, path),
                              archive) ||
               error_fail(error, "%s holds no " ARCHIVE_FILE " or " BATCH_FILE, path);
    if (bundle_has_extension(path)) {
        const char *directory = bundle_unpack_temporary(arena, path, error);
        if (!directory)
            return false;
        open_directory(arena, directory, path_without_extension(arena, path_base(path)), archive);
        archive->shown_path = path;
        return true;
    }
    const char *directory = path_directory(arena, path);
    if (text_equal(path_base(path), SUMMARY_FILE))
        return archive_open_path(arena, directory, archive, error);
    *archive = (Archive){.is_batch = text_equal(path_base(path), BATCH_FILE),
                         .name = name_of_directory(arena, directory),
                         .directory = directory,
                         .file = path,
                         .shown_path = path};
    return true;
}

bool archive_resolve(Arena *arena, const char *root, const char *reference, Archive *archive,
                     Error *error) {
    size_t first = error->problems.count;
    bool is_path = path_exists(reference);
    if (is_path && strchr(reference, '/'))
        return archive_open_path(arena, reference, archive, error);
    if (archive_find(arena, root, reference, archive, error))
        return true;
    if (!is_path && !bundle_has_extension(reference))
        return false;
    error_truncate(error, first);
    return archive_open_path(arena, reference, archive, error);
}

bool archive_collect(Arena *arena, const char *directory, Archives *archives, Error *error) {
    Archive archive;
    if (open_directory(arena, path_clean(arena, directory), name_of_directory(arena, directory),
                       &archive)) {
        LIST_PUSH(arena, archives, archive);
        return true;
    }
    NameList names = {0};
    if (!directory_list(arena, directory, &names, error))
        return false;
    LIST_EACH (const char *, name, &names) {
        const char *path = path_join(arena, directory, *name);
        struct stat status;
        if (**name == '.' || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !archive_collect(arena, path, archives, error))
            return false;
        if (!S_ISREG(status.st_mode) || !bundle_has_extension(path))
            continue;
        if (!archive_open_path(arena, path, &archive, error))
            return false;
        LIST_PUSH(arena, archives, archive);
    }
    return true;
}
