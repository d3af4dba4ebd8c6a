#include "openapi/document/uri.h"

#include "base/encoding.h"
#include "base/file.h"

/* Each part keeps its delimiter ("http:", "//host", "?a=1"), so an absent part is an empty one. */
typedef struct {
    String scheme, authority, path, query;
} UriParts;

static String take_until(String *rest, size_t from, const char *stops) {
    size_t end = from;
    while (end < rest->length && !ascii_is_one_of(rest->bytes[end], stops))
        end++;
    String taken = string_slice(*rest, 0, end);
    *rest = string_slice(*rest, end, NOT_FOUND);
    return taken;
}

static UriParts split(String uri) {
    UriParts parts = {0};
    String rest = uri;
    String first = take_until(&rest, 0, ":/?#");
    if (first.length > 0 && string_starts_with(rest, STRING(":")))
        parts.scheme = string_slice(uri, 0, first.length + 1);
    rest = string_slice(uri, parts.scheme.length, NOT_FOUND);
    if (string_starts_with(rest, STRING("//")))
        parts.authority = take_until(&rest, 2, "/?#");
    parts.path = take_until(&rest, 0, "?#");
    parts.query = take_until(&rest, 0, "#");
    return parts;
}

static void add_without_dot_segments(Buffer *out, String path) {
    if (!string_starts_with(path, STRING("/"))) {
        buffer_add(out, path);
        return;
    }
    size_t start = out->length;
    bool ends_in_dots = false;
    String rest = string_slice(path, 1, NOT_FOUND);
    for (String segment; string_next_piece(&rest, '/', &segment);) {
        ends_in_dots = string_is(segment, ".") || string_is(segment, "..");
        if (string_is(segment, "..")) {
            while (out->length > start && out->bytes[--out->length] != '/')
                continue;
        } else if (!ends_in_dots) {
            buffer_add_byte(out, '/');
            buffer_add(out, segment);
        }
    }
    if (ends_in_dots)
        buffer_add_byte(out, '/');
}

static String merge_paths(Arena *arena, const UriParts *base, String relative) {
    size_t slash = string_find_last_byte(base->path, '/');
    if (slash != NOT_FOUND)
        return string_concat(arena, string_slice(base->path, 0, slash + 1), relative);
    return base->authority.length ? string_concat(arena, STRING("/"), relative) : relative;
}

String uri_resolve(Arena *arena, String base, String reference) {
    UriParts from = split(base);
    UriParts to = split(reference);
    if (!to.scheme.length && !to.authority.length) {
        to.authority = from.authority;
        if (!to.path.length) {
            to.path = from.path;
            to.query = to.query.length ? to.query : from.query;
        } else if (to.path.bytes[0] != '/') {
            to.path = merge_paths(arena, &from, to.path);
        }
    }
    Buffer out = {.arena = arena};
    buffer_add(&out, to.scheme.length ? to.scheme : from.scheme);
    buffer_add(&out, to.authority);
    add_without_dot_segments(&out, to.path);
    buffer_add(&out, to.query);
    return buffer_string(&out);
}

bool uri_is_remote(String uri) {
    String scheme = split(uri).scheme;
    return string_is_fold(scheme, "http:") || string_is_fold(scheme, "https:");
}

String uri_from_path(Arena *arena, const char *path) {
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "file://");
    String rest = string_of(path_absolute(arena, path) + 1);
    for (String segment; string_next_piece(&rest, '/', &segment);) {
        buffer_add_byte(&out, '/');
        percent_encode(&out, segment, PERCENT_PATH);
    }
    return buffer_string(&out);
}

const char *uri_to_path(Arena *arena, String uri) {
    UriParts parts = split(uri);
    if (!string_is_fold(parts.scheme, "file:") || parts.authority.length > 2)
        return NULL;
    return string_to_text(arena, percent_decode(arena, parts.path, false));
}

String uri_path(String uri) {
    return split(uri).path;
}
