#include "report/archive/bundle.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "base/file.h"
#include "base/privacy.h"
#include "report/archive/journal.h"
#include "report/archive/reader.h"
#include "report/stream/temporary.h"

#define ENTRY_LIMIT 10000
#define SIZE_LIMIT_MEGABYTES 500
#define COPY_BYTES ((size_t)64 * 1024)

bool bundle_has_extension(const char *path) {
    String extension = string_of(path_extension(path));
    return string_is_fold(extension, ".aar") || string_is_fold(extension, ".aab");
}

const char *bundle_extension(const Archive *archive) {
    return archive->is_batch ? ".aab" : ".aar";
}

static zip_t *open_zip(const char *path, int flags, Error *error) {
    int code = 0;
    zip_t *zip = zip_open(path, flags, &code);
    if (zip)
        return zip;
    zip_error_t reason;
    zip_error_init_with_code(&reason, code);
    if (code == ZIP_ER_NOZIP || code == ZIP_ER_INCONS)
        error_fail(error, "%s is damaged or cut off: it is not a whole zip file", path);
    else
        error_fail(error, "cannot open %s: %s", path, zip_error_strerror(&reason));
    zip_error_fini(&reason);
    return NULL;
}

/* Links are left out, so a bundle holds nothing from outside the directory. */
static bool add_directory(Arena *arena, zip_t *zip, const char *directory, const char *prefix,
                          Error *error) {
    NameList names = {0};
    if (!directory_list(arena, directory, &names, error))
        return false;
    LIST_EACH (const char *, name, &names) {
        const char *path = path_join(arena, directory, *name);
        const char *inner = text_format(arena, "%s%s", prefix, *name);
        struct stat status;
        if (**name == '.' || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) &&
            !add_directory(arena, zip, path, text_format(arena, "%s/", inner), error))
            return false;
        if (!S_ISREG(status.st_mode))
            continue;
        zip_source_t *source = zip_source_file(zip, path, 0, 0);
        zip_int64_t index = source ? zip_file_add(zip, inner, source, ZIP_FL_ENC_GUESS) : -1;
        if (index < 0) {
            zip_source_free(source);
            return error_fail(error, "cannot read %s: %s", path, zip_strerror(zip));
        }
        /* libzip's default is the slowest level. */
        zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_DEFLATE, 6);
    }
    return true;
}

bool bundle_export(Arena *arena, const Archive *archive, const char *path, Error *error) {
    const char *file = path_base(archive->file);
    if (!path_exists(archive->file))
        return error_fail(error, "%s has not ended, so it has no %s to export", archive->name,
                          file);
    Archive whole;
    if (!archive_open_path(arena, archive->directory, &whole, error) ||
        !directory_create(path_directory(arena, path), error))
        return false;
    zip_t *zip = open_zip(path, ZIP_CREATE | ZIP_TRUNCATE, error);
    if (!zip)
        return false;
    bool added = add_directory(arena, zip, archive->directory, "", error);
    if (added && zip_close(zip) == 0) {
        path_make_private(path);
        return true;
    }
    if (added)
        error_fail(error, "cannot write %s: %s", path, zip_strerror(zip));
    zip_discard(zip);
    return false;
}

typedef struct {
    Arena *arena;
    zip_t *zip;
    const char *path, *directory;
    uint64_t bytes_left;
    char *chunk;
    Error *error;
} Unpacking;

static bool refuse_size(const Unpacking *unpacking) {
    return error_fail(unpacking->error, "%s is refused: it unpacks to more than %d MB",
                      unpacking->path, SIZE_LIMIT_MEGABYTES);
}

static bool fail_damaged(const Unpacking *unpacking, const char *reason) {
    return error_fail(unpacking->error, "%s is damaged: %s", unpacking->path, reason);
}

/* Returns what is wrong with the entry, or NULL. */
static const char *entry_problem(const Unpacking *unpacking, zip_uint64_t index, const char *name) {
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(unpacking->zip, index, 0, &system, &attributes);
    if (S_ISLNK(attributes >> 16))
        return "is a link";
    String rest = string_replace(unpacking->arena, string_of(name), STRING("\\"), STRING("/"));
    if (rest.length == 0 || rest.bytes[0] == '/' || rest.bytes[1] == ':')
        return "is an absolute path";
    for (String segment; string_next_piece(&rest, '/', &segment);)
        if (string_is(segment, ".."))
            return "has .. in its path";
    return NULL;
}

static bool check_entries(const Unpacking *unpacking, zip_uint64_t count) {
    if (count > ENTRY_LIMIT)
        return error_fail(unpacking->error, "%s is refused: it has more than %d entries",
                          unpacking->path, ENTRY_LIMIT);
    uint64_t left = unpacking->bytes_left;
    for (zip_uint64_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (zip_stat_index(unpacking->zip, i, 0, &entry) != 0)
            return fail_damaged(unpacking, zip_strerror(unpacking->zip));
        const char *problem = entry_problem(unpacking, i, entry.name);
        if (problem)
            return error_fail(unpacking->error, "%s is refused: its entry %s %s", unpacking->path,
                              text_quote(unpacking->arena, entry.name), problem);
        if (entry.size > left)
            return refuse_size(unpacking);
        left -= entry.size;
    }
    static const char *const roots[] = {ARCHIVE_FILE, BATCH_FILE, JOURNAL_FILE};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (zip_name_locate(unpacking->zip, roots[i], 0) >= 0)
            return true;
    return error_fail(unpacking->error, "%s has no " ARCHIVE_FILE " or " BATCH_FILE " at its root",
                      unpacking->path);
}

/* The sizes that a zip declares may be lies, so the bytes are counted too. */
static bool copy_entry(Unpacking *unpacking, zip_file_t *source, int descriptor) {
    for (zip_int64_t got; (got = zip_fread(source, unpacking->chunk, COPY_BYTES)) != 0;) {
        if (got < 0)
            return fail_damaged(unpacking, zip_file_strerror(source));
        if ((uint64_t)got > unpacking->bytes_left)
            return refuse_size(unpacking);
        unpacking->bytes_left -= (uint64_t)got;
        if (!descriptor_write(descriptor, (String){unpacking->chunk, (size_t)got}))
            return error_fail(unpacking->error, "cannot unpack %s: %s", unpacking->path,
                              strerror(errno));
    }
    return true;
}

static bool unpack_entry(Unpacking *unpacking, zip_uint64_t index) {
    Arena *arena = unpacking->arena;
    const char *name = zip_get_name(unpacking->zip, index, 0);
    const char *target = path_join(arena, unpacking->directory, name);
    if (string_ends_with(string_of(name), STRING("/")))
        return true;
    if (!private_directory_create(path_directory(arena, target), unpacking->error))
        return false;
    zip_file_t *source = zip_fopen_index(unpacking->zip, index, 0);
    if (!source)
        return fail_damaged(unpacking, zip_strerror(unpacking->zip));
    int descriptor = open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    bool copied = descriptor >= 0
                      ? copy_entry(unpacking, source, descriptor)
                      : error_fail(unpacking->error, "cannot unpack %s of %s: %s",
                                   text_quote(arena, name), unpacking->path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    zip_fclose(source);
    return copied;
}

static bool unpack(Arena *arena, const char *path, const char *directory, Error *error) {
    zip_t *zip = open_zip(path, ZIP_RDONLY, error);
    if (!zip)
        return false;
    Unpacking unpacking = {arena,
                           zip,
                           path,
                           directory,
                           SIZE_LIMIT_MEGABYTES * MEGABYTE,
                           arena_alloc_raw(arena, COPY_BYTES),
                           error};
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(zip, 0);
    bool unpacked = check_entries(&unpacking, count);
    for (zip_uint64_t i = 0; unpacked && i < count; i++)
        unpacked = unpack_entry(&unpacking, i);
    zip_discard(zip);
    return unpacked;
}

const char *bundle_unpack_temporary(Arena *arena, const char *path, Error *error) {
    const char *directory = temporary_directory(arena, error);
    return directory && unpack(arena, path, directory, error) ? directory : NULL;
}

static bool is_readable(Arena *arena, const char *path, const char *directory, Archive *archive,
                        Error *error) {
    if (!archive_open_path(arena, directory, archive, error))
        return false;
    Archive inside = *archive;
    inside.shown_path = text_format(arena, "%s in %s", path_base(archive->file), path);
    return inside.is_batch ? archive_read_batch(arena, &inside, error) != NULL
                           : archive_replay(&inside, NULL, error);
}

bool bundle_import(Arena *arena, const char *path, const char *root, const char *name,
                   Archive *archive, Error *error) {
    if (!bundle_has_extension(path))
        return error_fail(error, "%s is not an .aar or .aab file", path);
    name = name ? name : text_slug(arena, path_without_extension(arena, path_base(path)), "._-");
    if (!*name || *name == '.' || strpbrk(name, "/\\"))
        return error_fail(error,
                          "%s cannot name an archive: give a --name that has no path separator "
                          "and does not start with a dot",
                          text_quote(arena, name));
    if (archive_name_is_id_like(name))
        name = text_format(arena, "!%s", name);
    const char *directory = path_join(arena, root, name);
    if (!private_directory_create(root, error))
        return false;
    if (mkdir(directory, PRIVATE_DIRECTORY) != 0)
        return errno == EEXIST
                   ? error_fail(error, "%s already exists; choose another --name", directory)
                   : error_fail(error, "cannot create %s: %s", directory, strerror(errno));
    if (unpack(arena, path, directory, error) &&
        is_readable(arena, path, directory, archive, error))
        return true;
    path_remove(directory, error);
    return false;
}
