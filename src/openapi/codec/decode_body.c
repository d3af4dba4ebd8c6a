/* Reads JSON, form and multipart bodies as values. */
#include "data/json.h"
#include "openapi/codec/text_tree.h"
#include "openapi/model/state.h"

/* The value of `; name=value` or `; name="value"` in a header; no bytes if it is absent. */
static String header_parameter(String header, const char *name) {
    size_t at = string_find_byte(header, ';', 0);
    while (at != NOT_FOUND) {
        String key;
        String rest;
        if (!string_cut(string_slice(header, at + 1, NOT_FOUND), '=', &key, &rest))
            break;
        bool quoted = string_starts_with(rest, STRING("\""));
        size_t end = string_find_byte(rest, quoted ? '"' : ';', quoted);
        if (string_is_fold(string_trim(key), name))
            return string_trim(string_slice(rest, quoted, end));
        at = end == NOT_FOUND ? end
                              : string_find_byte(header, ';', header.length - rest.length + end);
    }
    return (String){0};
}

static bool read_part(Arena *arena, String part, TextPairs *fields) {
    size_t blank = string_find(part, STRING("\r\n\r\n"), 0);
    if (blank == NOT_FOUND)
        return false;
    String headers = string_slice(part, 0, blank);
    for (String line, name, value; string_next_piece(&headers, '\n', &line);) {
        if (!string_cut(line, ':', &name, &value) || !string_is_fold(name, "Content-Disposition"))
            continue;
        TextPair field = {header_parameter(value, "name"),
                          string_slice(part, blank + 4, NOT_FOUND)};
        LIST_PUSH(arena, fields, field);
        return field.name.bytes != NULL;
    }
    return false;
}

static bool read_multipart(Arena *arena, String content_type, String body, TextPairs *fields) {
    String boundary = header_parameter(content_type, "boundary");
    String delimiter = string_concat(arena, STRING("\r\n--"), boundary);
    String opening = string_slice(delimiter, 2, NOT_FOUND);
    size_t at = boundary.length ? string_find(body, opening, 0) : NOT_FOUND;
    if (at == NOT_FOUND)
        return false;
    for (at += opening.length; !string_is(string_slice(body, at, at + 2), "--");) {
        size_t end = string_find(body, delimiter, at);
        if (end == NOT_FOUND || !read_part(arena, string_slice(body, at, end), fields))
            return false;
        at = end + delimiter.length;
    }
    return true;
}

static const Value *read_fields(Arena *arena, const OpenApiMedia *media, const TextPairs *fields) {
    const SchemaView *view = schema_view(media->schema);
    TextTree tree = {0};
    LIST_EACH (const TextPair, field, fields) {
        /* A property's own name may have brackets in it. */
        size_t bracket =
            schema_property(view, field->name) ? NOT_FOUND : string_find_byte(field->name, '[', 0);
        text_tree_add(arena, text_tree_child(arena, &tree, string_slice(field->name, 0, bracket)),
                      string_slice(field->name, bracket, NOT_FOUND), field->value);
    }
    if (view->branches.count && tree.children.count)
        return text_tree_read(arena, &tree, media->schema, true);
    Value *form = value_object(arena);
    MAP_EACH (entry, &tree.children) {
        OpenApiParameter field = openapi_form_field(arena, media, entry->key);
        value_add_member(arena, form, entry->key,
                         text_tree_read_parameter(arena, entry->value, &field));
    }
    return form;
}

const Value *openapi_decode_body(Arena *arena, const OpenApiMedia *media, String content_type,
                                 String body, Error *error) {
    TextPairs fields = {0};
    switch (content_type.length ? media_kind_of(content_type) : media->kind) {
    case MEDIA_JSON:
        if (string_starts_with(body, STRING("\xEF\xBB\xBF")))
            body = string_slice(body, 3, NOT_FOUND);
        return json_parse(arena, body, error);
    case MEDIA_FORM:
        fields = text_pairs_parse(arena, body);
        return read_fields(arena, media, &fields);
    case MEDIA_MULTIPART:
        if (read_multipart(arena, content_type, body, &fields))
            return read_fields(arena, media, &fields);
        error_fail(error, "the multipart body is malformed");
        return NULL;
    case MEDIA_OTHER:
        break;
    }
    error_fail(error, "the body is neither JSON nor a form");
    return NULL;
}
