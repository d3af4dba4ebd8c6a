#include "report/stream/output.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/random.h"

#define DRAIN_BYTES ((size_t)64 * 1024)

static bool fail_to_write(const char *path, int number, Error *error) {
    return error_fail(error, "cannot write %s: %s", path, strerror(number));
}

bool output_open(Arena *arena, OutputFile *out, const char *path, Error *error) {
    *out = output_to(arena, stdout);
    if (text_equal(path, "-"))
        return true;
    const char *directory = path_directory(arena, path);
    if (!path_is_directory(directory) && !directory_create(directory, error))
        return false;

    struct stat status;
    out->path = path;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        Random random = random_unseeded();
        out->temporary = text_format(arena, "%s/.aat-%016" PRIx64, directory, random_next(&random));
    }
    out->file = out->temporary ? fopen(out->temporary, "wxe") : fopen(path, "we");
    if (!out->file)
        return fail_to_write(path, errno, error);
    setvbuf(out->file, NULL, _IONBF, 0);
    return true;
}

OutputFile output_to(Arena *arena, FILE *file) {
    return (OutputFile){.buffer = {.arena = arena}, .file = file};
}

static void write_buffer(OutputFile *out) {
    size_t length = out->buffer.length;
    if (length > 0 && !out->failure && fwrite(out->buffer.bytes, 1, length, out->file) != length)
        out->failure = errno;
    out->buffer.length = 0;
}

void output_drain(OutputFile *out) {
    if (out->buffer.length >= DRAIN_BYTES)
        write_buffer(out);
}

void output_flush(OutputFile *out) {
    write_buffer(out);
    if (fflush(out->file) != 0 && !out->failure)
        out->failure = errno;
}

bool output_close(OutputFile *out, Error *error) {
    output_flush(out);
    if (out->path && fclose(out->file) != 0 && !out->failure)
        out->failure = errno;
    if (out->temporary && !out->failure && rename(out->temporary, out->path) != 0)
        out->failure = errno;
    if (!out->failure)
        return true;
    if (out->temporary)
        unlink(out->temporary);
    return fail_to_write(out->path ? out->path : "the output", out->failure, error);
}

void output_abandon(OutputFile *out) {
    if (out->path)
        fclose(out->file);
    if (out->temporary)
        unlink(out->temporary);
}

bool descriptor_write(int descriptor, String bytes) {
    while (bytes.length > 0) {
        ssize_t written = write(descriptor, bytes.bytes, bytes.length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes = string_slice(bytes, (size_t)written, NOT_FOUND);
    }
    return true;
}
