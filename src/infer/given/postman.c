/* Reads a Postman collection of version 2.0 or 2.1. Its scripts are not run, so a variable that one
 * of them sets has no value. */
#include "base/map.h"
#include "data/json.h"
#include "infer/given/readers.h"
#include "names/credential_names.h"

/* Variables may refer to each other, even in a circle. */
enum { VARIABLE_DEPTH = 4, TEXT_LIMIT = 1024 * 1024 };

/* The variables of a folder, over those of the one that holds it. */
typedef struct FolderScope {
    const struct FolderScope *outer;
    Map variables;     /* to Value */
    const Value *auth; /* the innermost block */
} FolderScope;

static bool is_enabled(const Value *entry) {
    return !value_is_true(value_get(entry, "disabled"));
}

static String key_of(const Value *entry) {
    return value_get(entry, "key") ? value_get_string(entry, "key") : value_get_string(entry, "id");
}

static const Value *look_up(const FolderScope *scope, String name) {
    for (; scope; scope = scope->outer)
        if (map_get(&scope->variables, name))
            return map_get(&scope->variables, name);
    return NULL;
}

static void add_filled(Buffer *out, const FolderScope *scope, String text, size_t depth) {
    for (;;) {
        size_t start = string_find(text, STRING("{{"), 0);
        size_t end = start == NOT_FOUND ? NOT_FOUND : string_find(text, STRING("}}"), start);
        if (end == NOT_FOUND || out->length > TEXT_LIMIT)
            break;
        const Value *value = look_up(scope, string_slice(text, start + 2, end));
        bool is_known = value && depth < VARIABLE_DEPTH;
        buffer_add(out, string_slice(text, 0, is_known ? start : end + 2));
        if (is_known)
            add_filled(out, scope, value_spelling(value), depth + 1);
        text = string_slice(text, end + 2, NOT_FOUND);
    }
    buffer_add(out, text);
}

/* A variable that has no value stays as it is written. */
static String filled(Arena *arena, const FolderScope *scope, String text) {
    Buffer out = {.arena = arena};
    add_filled(&out, scope, text, 0);
    return buffer_string(&out);
}

/* From [{key, value}]. */
static const Value *read_entries(Arena *arena, const FolderScope *scope, const Value *list) {
    Value *object = value_object(arena);
    VALUE_EACH_ITEM (entry, list) {
        const Value *value = value_get(entry, "value");
        if (is_enabled(entry) && key_of(entry).length > 0)
            value_add_member(
                arena, object, key_of(entry),
                value_is_unset(value)
                    ? value_null()
                    : value_string(arena, filled(arena, scope, value_spelling(value))));
    }
    return object;
}

/* A list of parts, or those parts already joined. */
static void add_joined(Buffer *out, const Value *parts, char separator) {
    buffer_add(out, value_as_string(parts));
    for (size_t i = 0; value_at(parts, i); i++) {
        const Value *part = parts->items[i];
        buffer_add_repeated(out, separator, i > 0);
        buffer_add(out, part->kind == VALUE_OBJECT ? value_get_string(part, "value")
                                                   : value_spelling(part));
    }
}

static String url_text(Arena *arena, const Value *url) {
    if (!value_get(url, "path") && !value_get(url, "host"))
        return value_is(url, VALUE_OBJECT) ? value_get_string(url, "raw") : value_as_string(url);
    Buffer out = {.arena = arena};
    add_joined(&out, value_get(url, "host"), '.');
    buffer_add_byte(&out, '/');
    add_joined(&out, value_get(url, "path"), '/');
    return buffer_string(&out);
}

static bool is_one_variable(String text) {
    return string_starts_with(text, STRING("{{")) &&
           string_find(text, STRING("}}"), 0) == text.length - 2;
}

/* `:id` and `{{id}}` both make a parameter of their segment, whatever value they have. */
static void read_url(Arena *arena, const FolderScope *scope, const Value *url, RecordedCall *call) {
    RecordedCall written = {0};
    recorded_set_url(arena, url_text(arena, url), &written);
    recorded_set_url(arena, filled(arena, scope, written.origin), call);
    call->segments.count -=
        call->segments.count > 0 && !*call->segments.items[call->segments.count - 1];
    const Value *own = read_entries(arena, scope, value_get(url, "variable"));
    Value *variables = value_object(arena), *query = value_object(arena);
    LIST_EACH (const char *const, each, &written.segments) {
        String segment = string_of(*each), text = filled(arena, scope, segment);
        bool is_own = segment.length > 1 && segment.bytes[0] == ':';
        String name = string_slice(segment, is_own ? 1 : 2, segment.length - (is_own ? 0 : 2));
        /* What comes before any word of the path is a part of its base: {{host}}/{{version}}. */
        bool is_base = each == written.segments.items && look_up(scope, name);
        if (is_own || (is_one_variable(segment) && !is_base)) {
            value_set(arena, variables, name,
                      is_own ? value_lookup(own, name) : value_string(arena, text));
            text = string_format(arena, "{%s}", string_to_text(arena, name));
        }
        LIST_PUSH(arena, &call->segments, string_to_text(arena, text));
    }
    VALUE_EACH_MEMBER (pair, written.query)
        value_add_member(arena, query, pair->key,
                         value_string(arena, filled(arena, scope, pair->value->text)));
    call->variables = variables;
    call->query =
        value_get(url, "query") ? read_entries(arena, scope, value_get(url, "query")) : query;
}

/* Postman sends JSON that has comments without them, and a variable may stand outside quotes. */
static String as_json(Arena *arena, String text) {
    Buffer out = {.arena = arena};
    bool in_string = false;
    for (size_t at = 0; at < text.length; at++) {
        String rest = string_slice(text, at, NOT_FOUND);
        const char *closer = in_string                                ? NULL
                             : string_starts_with(rest, STRING("{{")) ? "}}"
                             : string_starts_with(rest, STRING("//")) ? "\n"
                             : string_starts_with(rest, STRING("/*")) ? "*/"
                                                                      : NULL;
        if (closer) {
            size_t end = string_find(text, string_of(closer), at + 2);
            buffer_add_text(&out, *closer == '}' ? "null" : " ");
            at = end == NOT_FOUND ? text.length : end + strlen(closer) - 1;
            continue;
        }
        size_t length = in_string && rest.bytes[0] == '\\' ? 2 : 1;
        in_string ^= rest.bytes[0] == '"';
        buffer_add(&out, string_slice(rest, 0, length));
        at += length - 1;
    }
    return buffer_string(&out);
}

static void read_body(Arena *arena, const FolderScope *scope, const Value *body,
                      RecordedCall *call) {
    String mode = value_get_string(body, "mode"), type = {0};
    if (!is_enabled(body))
        return;
    if (string_is(mode, "urlencoded") || string_is(mode, "formdata")) {
        call->body = read_entries(arena, scope, value_lookup(body, mode));
        call->media = string_is(mode, "formdata") ? "multipart/form-data"
                                                  : "application/x-www-form-urlencoded";
        return;
    }
    VALUE_EACH_MEMBER (header, call->headers)
        if (string_is_fold(header->key, "Content-Type"))
            type = value_as_string(header->value);
    String text = filled(arena, scope, value_get_string(body, "raw")), json = as_json(arena, text);
    recorded_set_body(arena, type, json_parse(arena, json, NULL) ? json : text, call);
}

/* Version 2.1 lists a block's entries as {key, value}, and 2.0 has them as members. */
static void read_auth(Arena *arena, const FolderScope *scope, Value *headers,
                      Recording *recording) {
    String type = value_get_string(scope->auth, "type");
    const Value *entries = value_lookup(scope->auth, type);
    if (value_is(entries, VALUE_ARRAY))
        entries = read_entries(arena, scope, entries);
    VALUE_EACH_MEMBER (entry, entries)
        if (name_is_credential(entry->key) || string_is(entry->key, "value"))
            LIST_PUSH(arena, &recording->secrets,
                      filled(arena, scope, value_as_string(entry->value)));
    if (string_is(type, "apikey") && !value_is_text(value_get(entries, "in"), "query"))
        value_add_member(arena, headers, value_get_string(entries, "key"), value_null());
    else if (string_is(type, "basic") || string_is(type, "bearer") || string_is(type, "oauth2"))
        value_add_text(arena, headers, "Authorization",
                       string_is(type, "basic") ? "Basic " : "Bearer ");
}

static void read_request(Arena *arena, const FolderScope *folder, const Value *item,
                         Recording *recording) {
    const Value *request = value_get(item, "request"), *own = value_get(request, "auth");
    FolderScope scope = {.outer = folder, .auth = value_is_unset(own) ? folder->auth : own};
    RecordedCall call = {.method = value_get(request, "method")
                                       ? recorded_method(arena, value_get_string(request, "method"))
                                       : "GET"};
    const Value *url = request->kind == VALUE_STRING ? request : value_get(request, "url");
    if (!call.method || value_is_empty(url))
        return;
    Value *headers =
        value_copy_shallow(arena, read_entries(arena, &scope, value_get(request, "header")));
    read_auth(arena, &scope, headers, recording);
    call.headers = headers;
    read_url(arena, &scope, url, &call);
    read_body(arena, &scope, value_get(request, "body"), &call);
    VALUE_EACH_ITEM (response, value_get(item, "response")) {
        int64_t status = value_as_integer(value_get(response, "code"), 0);
        if (call.status == 0 && status / 100 == 2) {
            call.status = (int)status;
            call.answer = json_parse(arena, value_get_string(response, "body"), NULL);
        }
    }
    LIST_PUSH(arena, &recording->calls, call);
}

static void read_item(Arena *arena, const FolderScope *outer, const Value *item,
                      Recording *recording) {
    const Value *auth = value_get(item, "auth");
    FolderScope scope = {.outer = outer,
                         .auth = value_is_unset(auth) && outer ? outer->auth : auth};
    VALUE_EACH_ITEM (variable, value_get(item, "variable")) {
        const Value *value = value_get(variable, "value");
        if (!is_enabled(variable) || value_is_empty(value))
            continue;
        map_put(arena, &scope.variables, key_of(variable), value);
        if (name_is_credential(key_of(variable)) ||
            value_is_text(value_get(variable, "type"), "secret"))
            LIST_PUSH(arena, &recording->secrets, value_spelling(value));
    }
    if (value_get(item, "request"))
        read_request(arena, &scope, item, recording);
    VALUE_EACH_ITEM (inner, value_get(item, "item"))
        read_item(arena, &scope, inner, recording);
}

void postman_read(Arena *arena, const Value *document, Recording *recording) {
    recording->title = value_get_string(value_get(document, "info"), "name");
    read_item(arena, NULL, document, recording);
}
