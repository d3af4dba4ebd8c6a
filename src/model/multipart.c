#include "model/multipart.h"

#include <inttypes.h>

#include "base/buffer.h"

Multipart multipart_create(Arena *arena, Parts parts) {
    uint64_t hash = 0;
    LIST_EACH (const Part, part, &parts)
        hash = hash * 31 + string_hash(part->content);
    for (;; hash++) {
        String boundary = string_format(arena, "aat-%016" PRIx64, hash);
        bool clashes = false;
        LIST_EACH (const Part, part, &parts)
            clashes = clashes || string_contains(part->content, boundary);
        if (!clashes)
            return (Multipart){.boundary = boundary, .parts = parts, .after = STRING("\r\n")};
    }
}

/* The value of `; name=value` or `; name="value"` in a header; no bytes if it is absent. */
static String header_parameter(String header, const char *name) {
    size_t at = string_find_byte(header, ';', 0);
    for (String key, rest; at != NOT_FOUND &&
                           string_cut(string_slice(header, at + 1, NOT_FOUND), '=', &key, &rest);) {
        bool quoted = string_starts_with(rest, STRING("\""));
        size_t end = string_find_byte(rest, quoted ? '"' : ';', quoted);
        if (string_is_fold(string_trim(key), name))
            return string_trim(string_slice(rest, quoted, end));
        at = end == NOT_FOUND ? end
                              : string_find_byte(header, ';', header.length - rest.length + end);
    }
    return (String){0};
}

static bool read_part(Arena *arena, String text, Parts *parts) {
    size_t blank = string_find(text, STRING("\r\n\r\n"), 0);
    if (blank == NOT_FOUND)
        return false;
    Part part = {.head = string_slice(text, 0, blank),
                 .content = string_slice(text, blank + 4, NOT_FOUND)};
    for (String rest = part.head, line, name, value; string_next_piece(&rest, '\n', &line);) {
        string_cut(line, ':', &name, &value);
        if (string_is_fold(name, "Content-Type")) {
            part.type = string_trim(value);
        } else if (string_is_fold(name, "Content-Disposition")) {
            part.name = header_parameter(value, "name");
            part.filename = header_parameter(value, "filename");
        }
    }
    LIST_PUSH(arena, parts, part);
    return part.name.bytes != NULL;
}

bool multipart_parse(Arena *arena, String content_type, String body, Multipart *parsed) {
    *parsed = (Multipart){.boundary = header_parameter(content_type, "boundary")};
    String delimiter = string_concat(arena, STRING("\r\n--"), parsed->boundary);
    String opening = string_slice(delimiter, 2, NOT_FOUND);
    size_t at = parsed->boundary.length > 0 ? string_find(body, opening, 0) : NOT_FOUND;
    if (at == NOT_FOUND)
        return false;
    parsed->before = string_slice(body, 0, at);
    for (at += opening.length; !string_is(string_slice(body, at, at + 2), "--");) {
        size_t end = string_find(body, delimiter, at);
        if (end == NOT_FOUND || !read_part(arena, string_slice(body, at, end), &parsed->parts))
            return false;
        at = end + delimiter.length;
    }
    parsed->after = string_slice(body, at + 2, NOT_FOUND);
    return true;
}

/* Escaped as browsers do it. */
static void add_parameter(Buffer *out, const char *name, String value) {
    buffer_format(out, "; %s=\"", name);
    for (size_t i = 0; i < value.length; i++) {
        char byte = value.bytes[i];
        if (byte == '"' || byte == '\r' || byte == '\n')
            buffer_format(out, "%%%02X", (unsigned)byte);
        else
            buffer_add_byte(out, byte);
    }
    buffer_add_byte(out, '"');
}

static void add_head(Buffer *out, const Part *part) {
    buffer_add_text(out, "\r\nContent-Disposition: form-data");
    add_parameter(out, "name", part->name);
    if (part->filename.bytes)
        add_parameter(out, "filename", part->filename);
    buffer_add_text(out, part->type.length > 0 ? "\r\nContent-Type: " : "");
    buffer_add(out, part->type);
}

String multipart_write(Arena *arena, const Multipart *multipart) {
    String delimiter = string_concat(arena, STRING("--"), multipart->boundary);
    Buffer out = {.arena = arena};
    buffer_add(&out, multipart->before);
    LIST_EACH (const Part, part, &multipart->parts) {
        buffer_add(&out, delimiter);
        buffer_add(&out, part->head);
        if (part->head.length == 0)
            add_head(&out, part);
        buffer_add_text(&out, "\r\n\r\n");
        buffer_add(&out, part->content);
        buffer_add_text(&out, "\r\n");
    }
    buffer_add(&out, delimiter);
    buffer_add_text(&out, "--");
    buffer_add(&out, multipart->after);
    return buffer_string(&out);
}
