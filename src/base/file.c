#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"

static bool system_failure(Error *error, const char *action, const char *path) {
    char reason[128];
    const char *text = strerror_r(errno, reason, sizeof reason);
    return error_fail(error, "cannot %s %s: %c%s", action, text_printable(error->arena, path),
                      ascii_lower(text[0]), text + 1);
}

/* Stops soon after `limit`, so that an endless device cannot fill memory. */
static bool read_all(int descriptor, size_t limit, Buffer *contents) {
    while (contents->length <= limit) {
        buffer_reserve(contents, 1);
        ssize_t count = read(descriptor, contents->bytes + contents->length,
                             contents->capacity - contents->length - 1);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        contents->length += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool file_read(Arena *arena, const char *path, size_t limit, String *contents, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return system_failure(error, "read", path);
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    Buffer buffer = {.arena = arena};
    bool done = true;
    if (size <= limit) {
        buffer_reserve(&buffer, size + 1);
        done = read_all(descriptor, limit, &buffer) || system_failure(error, "read", path);
    }
    close(descriptor);
    if (size > limit || buffer.length > limit)
        return error_fail(error, "%s is larger than the limit of %zu MB",
                          text_printable(error->arena, path), limit / MEGABYTE);
    *contents = buffer_string(&buffer);
    return done;
}

static uint32_t utf16_unit(String text, size_t at, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)text.bytes + at;
    return (uint32_t)bytes[big_endian] | (uint32_t)bytes[!big_endian] << 8;
}

/* A lone surrogate or an odd byte becomes invalid UTF-8, which parsers then report in place. */
static String from_utf16(Arena *arena, String text, bool big_endian) {
    Buffer out = {.arena = arena};
    for (size_t at = 2; at + 1 < text.length; at += 2) {
        uint32_t unit = utf16_unit(text, at, big_endian);
        uint32_t next = at + 3 < text.length ? utf16_unit(text, at + 2, big_endian) : 0;
        if ((unit & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        buffer_add_code_point(&out, unit);
    }
    if (text.length % 2 != 0)
        buffer_add_byte(&out, '\xFF');
    return buffer_string(&out);
}

const Source *source_create(Arena *arena, const char *name, String text) {
    bool big_endian = string_starts_with(text, STRING("\xFE\xFF"));
    if (big_endian || string_starts_with(text, STRING("\xFF\xFE")))
        text = from_utf16(arena, text, big_endian);
    while (string_starts_with(text, STRING("\xEF\xBB\xBF")))
        text = string_slice(text, 3, NOT_FOUND);
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){text_copy(arena, name), text};
    return source;
}

const Source *source_read(Arena *arena, const char *path, size_t limit, Error *error) {
    String text;
    return file_read(arena, path, limit, &text, error) ? source_create(arena, path, text) : NULL;
}

static bool write_and_close(int descriptor, String contents) {
    while (contents.length > 0) {
        ssize_t count = write(descriptor, contents.bytes, contents.length);
        if (count < 0 && errno != EINTR)
            break;
        contents = string_slice(contents, count > 0 ? (size_t)count : 0, NOT_FOUND);
    }
    return close(descriptor) == 0 && contents.length == 0;
}

static bool replace_file(Arena *arena, const char *path, String contents, unsigned mode,
                         Error *error) {
    const char *directory = path_directory(arena, path);
    if (!directory_create(directory, error))
        return false;
    Random random = random_unseeded();
    const char *temporary =
        text_format(arena, "%s/.aat-%016llx", directory, (unsigned long long)random_next(&random));
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 && write_and_close(descriptor, contents) && rename(temporary, path) == 0)
        return true;
    system_failure(error, "write", path);
    unlink(temporary);
    return false;
}

bool file_write(const char *path, String contents, unsigned mode, Error *error) {
    /* Renaming over a device or a pipe would destroy it. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return (descriptor >= 0 && write_and_close(descriptor, contents)) ||
               system_failure(error, "write", path);
    }
    Arena *arena = arena_create();
    bool written = replace_file(arena, path, contents, mode, error);
    arena_destroy(arena);
    return written;
}

bool directory_create(const char *path, Error *error) {
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno == ENOENT && strchr(path, '/')) {
        Arena *arena = arena_create();
        bool has_parent = directory_create(path_directory(arena, path), error);
        arena_destroy(arena);
        if (!has_parent || mkdir(path, 0777) == 0)
            return has_parent;
    }
    int reason = errno;
    if (path_is_directory(path))
        return true;
    errno = reason;
    return system_failure(error, "create the directory", path);
}

bool directory_list(Arena *arena, const char *path, NameList *names, Error *error) {
    *names = (NameList){0};
    DIR *directory = opendir(path);
    if (!directory)
        return system_failure(error, "read the directory", path);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            LIST_PUSH(arena, names, text_copy(arena, entry->d_name));
    closedir(directory);
    names_sort(names);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool path_remove(const char *path, Error *error) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 ||
           system_failure(error, "remove", path);
}
