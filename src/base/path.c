#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *path_clean(Arena *arena, const char *path) {
    Buffer out = {.arena = arena};
    bool is_absolute = path[0] == '/';
    String rest = string_of(path), part;
    while (string_next_piece(&rest, '/', &part)) {
        if (part.length == 0 || string_is(part, "."))
            continue;
        if (out.length > 0 || is_absolute)
            buffer_add_byte(&out, '/');
        buffer_add(&out, part);
    }
    if (out.length == 0)
        return is_absolute ? "/" : ".";
    return buffer_text(&out);
}

const char *path_join(Arena *arena, const char *directory, const char *path) {
    if (path[0] == '/' || directory[0] == '\0')
        return path_clean(arena, path);
    return path_clean(arena, text_format(arena, "%s/%s", directory, path));
}

const char *path_directory(Arena *arena, const char *path) {
    String clean = string_of(path_clean(arena, path));
    size_t slash = string_find_last_byte(clean, '/');
    if (slash == NOT_FOUND)
        return ".";
    return slash == 0 ? "/" : string_to_text(arena, string_slice(clean, 0, slash));
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot && dot != base ? dot : base + strlen(base);
}

const char *path_without_extension(Arena *arena, const char *path) {
    return string_to_text(arena, (String){path, (size_t)(path_extension(path) - path)});
}

bool path_has_extension(const char *path, const char *extensions) {
    for (String rest = string_of(extensions), one; string_next_piece(&rest, ' ', &one);)
        if (string_is_fold(one, path_extension(path)))
            return true;
    return false;
}

bool path_is_yaml(const char *path) {
    return path_has_extension(path, ".yaml .yml");
}

const char *path_absolute(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return text_copy(arena, resolved);
    const char *current = "/";
    if (path[0] != '/' && realpath(".", resolved))
        current = text_copy(arena, resolved);
    NameList parts = {0};
    String rest = string_of(path), part;
    while (string_next_piece(&rest, '/', &part))
        LIST_PUSH(arena, &parts, string_to_text(arena, part));
    for (size_t i = 0; i < parts.count; i++) {
        current = text_equal(parts.items[i], "..") ? path_directory(arena, current)
                                                   : path_join(arena, current, parts.items[i]);
        if (realpath(current, resolved))
            current = text_copy(arena, resolved);
    }
    return current;
}

const char *path_relative(Arena *arena, const char *directory, const char *path) {
    const char *from = path_absolute(arena, directory), *to = path_absolute(arena, path);
    Buffer out = {.arena = arena};
    while (!path_is_inside(arena, from, to)) {
        buffer_add_text(&out, "../");
        from = path_directory(arena, from);
    }
    buffer_format(&out, "./%s", to + strlen(from));
    return path_clean(arena, buffer_text(&out));
}

bool path_is_inside(Arena *arena, const char *directory, const char *path) {
    String root = string_of(path_absolute(arena, directory));
    String inner = string_of(path_absolute(arena, path));
    return string_starts_with(inner, root) &&
           (root.length == 1 || inner.length == root.length || inner.bytes[root.length] == '/');
}

bool path_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool path_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
