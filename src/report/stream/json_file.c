#include "report/stream/json_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "report/stream/json_text.h"

/* A multiple of any page size. */
#define RELEASE_BYTES (2 * MEGABYTE)
/* An archive's long lists lie no deeper than metadata.instantiatedPlan.execution.steps. */
#define LONG_LIST_DEPTH 4

static void unmap(void *resource) {
    const JsonFile *file = resource;
    munmap((void *)file->text.bytes, file->text.length);
}

/* Keeps the pages that have been read from counting as the process's memory. */
static void release_before(JsonFile *file, size_t offset) {
    size_t boundary = offset - offset % RELEASE_BYTES;
    if (boundary > file->released)
        madvise((void *)file->text.bytes, boundary, MADV_DONTNEED);
    file->released = boundary;
}

static bool fail_at(const JsonFile *file, size_t offset, Error *error) {
    if (offset >= file->text.length)
        return error_fail(error, "%s is damaged: it is cut off after %zu bytes", file->name,
                          file->text.length);
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += file->text.bytes[i] == '\n';
    return error_fail(error,
                      "%s is damaged: the JSON from line %zu on is not what an archive holds",
                      file->name, line);
}

static char next_byte(const JsonFile *file, size_t *at) {
    while (*at < file->text.length && ascii_is_space(file->text.bytes[*at]))
        (*at)++;
    return *at < file->text.length ? file->text.bytes[*at] : '\0';
}

typedef struct {
    JsonFile *file;
    size_t at; /* where the trouble is, once `failed` */
    char closer;
    int depth; /* how many levels below to walk child by child */
    bool started, failed;
} Children;

static Children children_of(JsonFile *file, size_t start, char opener, int depth) {
    bool fits = next_byte(file, &start) == opener;
    return (Children){file, start + fits, opener == '{' ? '}' : ']', depth, .failed = !fits};
}

static bool take(Children *children, char byte) {
    children->failed = next_byte(children->file, &children->at) != byte;
    children->at += !children->failed;
    return !children->failed;
}

static bool next_child(Children *children, JsonSpan *child);

static bool skip_value(Children *children, JsonSpan *span) {
    JsonFile *file = children->file;
    char first = next_byte(file, &children->at);
    span->start = children->at;
    if (children->depth > 0 && (first == '{' || first == '[')) {
        /* The items of a list are records, which are short. */
        Children inner =
            children_of(file, span->start, first, first == '[' ? 0 : children->depth - 1);
        for (JsonSpan ignored; next_child(&inner, &ignored);)
            continue;
        children->at = inner.at;
        children->failed = inner.failed;
    } else {
        children->at = json_text_skip(file->text, span->start);
        children->failed = children->at == NOT_FOUND || children->at == span->start;
    }
    span->end = children->at;
    return !children->failed;
}

static bool next_child(Children *children, JsonSpan *child) {
    JsonFile *file = children->file;
    if (children->failed)
        return false;
    release_before(file, children->at);
    if (next_byte(file, &children->at) == children->closer) {
        children->at++;
        return false;
    }
    if (children->started && !take(children, ','))
        return false;
    children->started = true;
    if (children->closer == '}') {
        children->failed = next_byte(file, &children->at) != '"';
        if (children->failed || !skip_value(children, child) || !take(children, ':'))
            return false;
        child->key = string_slice(file->text, child->start + 1, child->end - 1);
    }
    return skip_value(children, child);
}

static bool index_members(Arena *arena, Children *children, JsonSpans *members, Error *error) {
    for (JsonSpan member = {0}; next_child(children, &member);)
        LIST_PUSH(arena, members, member);
    return !children->failed || fail_at(children->file, children->at, error);
}

static bool map_file(Arena *arena, JsonFile *file, const char *path, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_fail(error, "cannot read %s: %s", file->name, strerror(errno));
    struct stat status;
    bool has_text =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    void *bytes = has_text
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    int reason = errno;
    close(descriptor);
    if (!has_text)
        return error_fail(error, "%s is damaged: it is empty", file->name);
    if (bytes == MAP_FAILED)
        return error_fail(error, "cannot read %s: %s", file->name, strerror(reason));
    file->text = (String){bytes, (size_t)status.st_size};
    arena_defer(arena, unmap, file);
    return true;
}

JsonFile *json_file_open(Arena *arena, const char *path, const char *name, Error *error) {
    JsonFile *file = ARENA_NEW(arena, JsonFile);
    file->name = name;
    if (!map_file(arena, file, path, error))
        return NULL;
    String mark = STRING("\xef\xbb\xbf");
    size_t start = string_starts_with(file->text, mark) ? mark.length : 0;
    Children children = children_of(file, start, '{', LONG_LIST_DEPTH);
    if (!index_members(arena, &children, &file->members, error))
        return NULL;
    next_byte(file, &children.at);
    if (children.at < file->text.length) {
        fail_at(file, children.at, error);
        return NULL;
    }
    return file;
}

const JsonSpan *json_file_find(const JsonFile *file, const char *key) {
    LIST_EACH (const JsonSpan, member, &file->members)
        if (string_is(member->key, key))
            return member;
    return NULL;
}

Value *json_file_object(Arena *arena, JsonFile *file, const JsonSpan *span,
                        const char *const *left_out, Error *error) {
    JsonSpans members = span ? (JsonSpans){0} : file->members;
    if (span) {
        Children children = children_of(file, span->start, '{', LONG_LIST_DEPTH);
        if (!index_members(arena, &children, &members, error))
            return NULL;
    }
    Value *object = value_object(arena);
    LIST_EACH (const JsonSpan, member, &members) {
        if ((left_out && string_is_among(member->key, left_out)))
            continue;
        String text = string_copy(arena, string_slice(file->text, member->start, member->end));
        const Value *value = json_text_parse_record(arena, text, NULL);
        if (!value) {
            fail_at(file, member->start, error);
            return NULL;
        }
        value_add_member(arena, object, string_copy(arena, member->key), value);
    }
    return object;
}

bool json_file_each(JsonFile *file, const char *key,
                    void (*visit)(Arena *scratch, void *state, const Value *item), void *state,
                    Error *error) {
    const JsonSpan *list = json_file_find(file, key);
    if (!list || string_is(string_slice(file->text, list->start, list->end), "null"))
        return true;
    Arena *scratch = arena_create();
    Children children = children_of(file, list->start, '[', 0);
    for (JsonSpan item = {0}; next_child(&children, &item); arena_reset(scratch)) {
        const Value *value =
            json_text_parse_record(scratch, string_slice(file->text, item.start, item.end), NULL);
        if (value)
            visit(scratch, state, value);
        else
            children = (Children){.file = file, .at = item.start, .failed = true};
    }
    arena_destroy(scratch);
    return !children.failed || fail_at(file, children.at, error);
}
