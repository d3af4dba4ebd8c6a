#include "model/http.h"

#include <curl/curl.h>

#include "base/file.h"
#include "data/json.h"

const Header *headers_find(const Headers *headers, String name) {
    LIST_EACH (const Header, header, headers)
        if (string_equal_fold(header->name, name))
            return header;
    return NULL;
}

bool headers_joined(Arena *arena, const Headers *headers, String name, String *value) {
    Buffer joined = {.arena = arena};
    size_t count = 0;
    LIST_EACH (const Header, header, headers) {
        if (!string_equal_fold(header->name, name))
            continue;
        if (count++ == 0) {
            *value = header->value;
            continue;
        }
        if (count == 2)
            buffer_add(&joined, *value);
        buffer_add_text(&joined, ", ");
        buffer_add(&joined, header->value);
        *value = buffer_string(&joined);
    }
    return count > 0;
}

static bool remove_from(Headers *headers, String name, size_t first) {
    size_t kept = first, count = headers->count;
    for (size_t i = first; i < count; i++)
        if (!string_equal_fold(headers->items[i].name, name))
            headers->items[kept++] = headers->items[i];
    headers->count = kept;
    return kept < count;
}

void headers_set(Arena *arena, Headers *headers, String name, String value) {
    const Header *found = headers_find(headers, name);
    if (!found) {
        LIST_PUSH(arena, headers, (Header){name, value});
        return;
    }
    size_t index = (size_t)(found - headers->items);
    headers->items[index] = (Header){name, value};
    remove_from(headers, name, index + 1);
}

void headers_merge(Arena *arena, Headers *headers, const Headers *stronger) {
    LIST_EACH (const Header, header, stronger)
        headers_set(arena, headers, header->name, header->value);
}

bool headers_remove(Headers *headers, String name) {
    return remove_from(headers, name, 0);
}

Headers headers_copy(Arena *arena, const Headers *headers) {
    return (Headers){arena_duplicate(arena, headers->items, headers->count * sizeof(Header)),
                     headers->count, headers->count};
}

Value *headers_to_value(Arena *arena, const Headers *headers) {
    if (headers->count == 0)
        return NULL;
    Value *object = value_object(arena);
    LIST_EACH (const Header, header, headers) {
        String value;
        if (headers_find(headers, header->name) == header &&
            headers_joined(arena, headers, header->name, &value))
            value_add_member(arena, object, header->name, value_string(arena, value));
    }
    value_sort_members(object);
    return object;
}

String request_url(Arena *arena, const Request *request) {
    String base, base_query, path, query;
    string_cut(request->base_url, '?', &base, &base_query);
    string_cut(request->target, '?', &path, &query);
    /* The path `.` is the base URL itself, for an API that has one address. */
    bool is_base = string_is(path, ".");
    while (!is_base && string_ends_with(base, STRING("/")))
        base.length--;
    if (query.length == 0)
        query = base_query;

    Buffer url = {.arena = arena};
    buffer_reserve(&url, base.length + path.length + query.length + 2);
    buffer_add(&url, base);
    if (!is_base && !string_starts_with(path, STRING("/")))
        buffer_add_byte(&url, '/');
    buffer_add(&url, is_base ? STRING("") : path);
    if (query.length > 0)
        buffer_add_byte(&url, '?');
    buffer_add(&url, query);
    if (request->fixed_query.length > 0)
        buffer_add_byte(&url, query.length > 0 ? '&' : '?');
    buffer_add(&url, request->fixed_query);
    return buffer_string(&url);
}

bool request_path_is_under(String path, String parent) {
    return string_starts_with(path, parent) && path.length > parent.length &&
           path.bytes[parent.length] == '/';
}

String request_bare_path(const Request *request) {
    String path = string_slice(request->target, 0, string_find_byte(request->target, '?', 0));
    return string_ends_with(path, STRING("/")) ? string_slice(path, 0, path.length - 1) : path;
}

bool response_header(Arena *arena, const Response *response, String name, String *value) {
    return headers_joined(arena, &response->headers, name, value) ||
           headers_joined(arena, &response->trailers, name, value);
}

const Value *response_json(Arena *arena, const Response *response) {
    return json_parse(arena, source_create(arena, "body", response->body)->text, NULL);
}

bool http_date_parse(Arena *arena, String text, int64_t *unix_seconds) {
    /* curl_getdate alone would find a date in almost any text with numbers. */
    if (string_find_byte(text, ':', 0) == NOT_FOUND)
        return false;
    *unix_seconds = curl_getdate(string_to_text(arena, text), NULL);
    return *unix_seconds != -1;
}

bool http_is_token(String text) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (!ascii_is_alphanumeric(c) && (!c || !strchr("!#$%&'*+-.^_`|~", c)))
            return false;
    }
    return text.length > 0;
}

String media_type_essence(String content_type) {
    return string_trim(string_slice(content_type, 0, string_find_byte(content_type, ';', 0)));
}

/* application/NAME, text/NAME, or anything that ends in +NAME. */
static bool has_syntax(String content_type, const char *name) {
    String type, subtype;
    string_cut(media_type_essence(content_type), '/', &type, &subtype);
    size_t plus = string_find_last_byte(subtype, '+');
    return string_is_fold(string_slice(subtype, plus + 1, NOT_FOUND), name) &&
           (plus != NOT_FOUND || string_is_fold(type, "application") ||
            string_is_fold(type, "text"));
}

bool media_type_is_json(String content_type) {
    return has_syntax(content_type, "json");
}

bool media_type_is_xml(String content_type) {
    return has_syntax(content_type, "xml");
}

bool media_type_is_form(String content_type) {
    return string_is_fold(media_type_essence(content_type), "application/x-www-form-urlencoded");
}
