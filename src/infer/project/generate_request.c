/* Writes the request of a template: its path, headers and body. */
#include "base/encoding.h"
#include "data/json.h"
#include "infer/project/generate_parts.h"
#include "model/http.h"
#include "openapi/codec.h"

/* The most optional items that each name all those before them. */
enum { CHAIN_LIMIT = 6 };

/* A query pair, a cookie or a JSON member. */
typedef struct {
    const char *condition; /* the optional input that it depends on, or NULL */
    const char *text;
} Item;

typedef LIST(Item) Items;

static const char *any_of(Arena *arena, const Item *items, size_t count) {
    Buffer keys = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        buffer_format(&keys, "%s%s", i ? "|" : "", items[i].condition);
    return buffer_text(&keys);
}

static const char *block(Arena *arena, const char *keys, const char *content) {
    return text_format(arena, "{{?%s}}%s{{/%s}}", keys, content, keys);
}

/* With no required item to lead, a separator is written only if something came before it. A long
 * run is halved, so that the conditions grow as n log n and not as n squared. */
static void write_optional(Buffer *out, const Item *items, size_t count, const char *separator) {
    Arena *arena = out->arena;
    if (count > CHAIN_LIMIT) {
        size_t half = count / 2;
        write_optional(out, items, half, separator);
        const char *if_right = block(arena, any_of(arena, items + half, count - half), separator);
        buffer_add_text(out, block(arena, any_of(arena, items, half), if_right));
        write_optional(out, items + half, count - half, separator);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *lead = i ? block(arena, any_of(arena, items, i), separator) : "";
        buffer_add_text(
            out, block(arena, items[i].condition, text_format(arena, "%s%s", lead, items[i].text)));
    }
}

/* The required items, then the optional ones; `opening` goes first if there is any item. */
static void write_items(Buffer *out, const Items *items, const char *opening,
                        const char *separator) {
    Arena *arena = out->arena;
    Items optional = {0};
    size_t required = 0;
    LIST_EACH (const Item, item, items) {
        if (item->condition)
            LIST_PUSH(arena, &optional, *item);
        else
            buffer_format(out, "%s%s", required++ ? separator : opening, item->text);
    }
    if (required || optional.count == 1) {
        const char *lead = required ? separator : opening;
        LIST_EACH (const Item, item, &optional)
            buffer_add_text(
                out, block(arena, item->condition, text_format(arena, "%s%s", lead, item->text)));
    } else if (optional.count) {
        if (*opening)
            buffer_add_text(out,
                            block(arena, any_of(arena, optional.items, optional.count), opening));
        write_optional(out, optional.items, optional.count, separator);
    }
}

static void add_item(Arena *arena, Items *items, const GeneratedInput *input, const char *text) {
    LIST_PUSH(arena, items, (Item){input->required ? NULL : input->name, text});
}

static const char *placeholder(Arena *arena, const GeneratedInput *input) {
    return text_format(arena, "{{%s}}", input->name);
}

static bool is_in(const GeneratedInput *input, ParameterLocation location) {
    return input->parameter && input->parameter->location == location;
}

static bool is_list(const GeneratedInput *input) {
    return generated_input_type(input) == SCHEMA_ARRAY;
}

static const char *joined_by_commas(Arena *arena, const GeneratedInput *input) {
    return text_format(arena, "{{#%s}}{{.}}{{/%s}}", input->name, input->name);
}

static const char *encoded_key(Arena *arena, String key) {
    Buffer out = {.arena = arena};
    percent_encode(&out, key, PERCENT_FORM_KEY);
    return buffer_text(&out);
}

static void write_path_literal(Buffer *out, String literal) {
    for (size_t i = 0; i < literal.length; i++) {
        unsigned char byte = (unsigned char)literal.bytes[i];
        if (byte <= ' ' || byte >= 0x7F || strchr("{}\"<>\\^`|", byte))
            buffer_format(out, "%%%02X", byte);
        else
            buffer_add_byte(out, (char)byte);
    }
}

static void write_path_variable(Buffer *out, const Generator *generator, String name) {
    LIST_EACH (const GeneratedInput, input, &generator->inputs) {
        if (!is_in(input, PARAMETER_IN_PATH) || !string_is(name, input->parameter->name))
            continue;
        if (input->parameter->style == PARAMETER_STYLE_LABEL)
            buffer_add_byte(out, '.');
        if (input->parameter->style == PARAMETER_STYLE_MATRIX)
            buffer_format(out, ";%s=", encoded_key(out->arena, name));
        buffer_add_text(out, placeholder(out->arena, input));
    }
}

/* Some documents write a fixed query into the key of a path, as in /{bucket}?acl. */
static void add_fixed_pairs(const Generator *generator, Items *pairs) {
    String path, rest, pair, name, value;
    string_cut(string_of(generator->operation->entry->path), '#', &path, &rest);
    if (!string_cut(path, '?', &path, &rest) || string_contains(rest, STRING("}")))
        return;
    while (string_next_piece(&rest, '&', &pair)) {
        string_cut(pair, '=', &name, &value);
        if (!name.length || openapi_parameter(generator->operation, PARAMETER_IN_QUERY, name))
            continue;
        Buffer text = {.arena = generator->arena};
        write_path_literal(&text, pair);
        LIST_PUSH(generator->arena, pairs, (Item){NULL, buffer_text(&text)});
    }
}

static const char *query_pair(Arena *arena, const GeneratedInput *input) {
    const OpenApiParameter *parameter = input->parameter;
    bool is_deep = parameter->style == PARAMETER_STYLE_DEEP_OBJECT;
    const char *key = encoded_key(arena, string_of(parameter->name));
    if (input->member.bytes && is_deep)
        key = text_format(arena, "%s[%s]", key, encoded_key(arena, input->member));
    else if (input->member.bytes)
        key = encoded_key(arena, input->member);
    if (is_list(input) && !is_deep && !parameter->explode)
        return text_format(arena, "%s=%s", key, joined_by_commas(arena, input));
    bool needs_brackets =
        is_deep && is_list(input) && !string_ends_with(string_of(key), STRING("[]"));
    return text_format(arena, "%s%s={{%s}}", key, needs_brackets ? "[]" : "", input->name);
}

static const char *request_path(const Generator *generator) {
    Arena *arena = generator->arena;
    Buffer out = {.arena = arena};
    for (String rest = string_of(generator->operation->path), literal, name; rest.length;) {
        String whole = rest;
        bool has_variable =
            string_cut(rest, '{', &literal, &rest) && string_cut(rest, '}', &name, &rest);
        write_path_literal(&out, has_variable ? literal : whole);
        if (!has_variable)
            break;
        write_path_variable(&out, generator, name);
    }
    Items pairs = {0};
    add_fixed_pairs(generator, &pairs);
    LIST_EACH (const GeneratedInput, input, &generator->inputs)
        if (is_in(input, PARAMETER_IN_QUERY))
            add_item(arena, &pairs, input, query_pair(arena, input));
    write_items(&out, &pairs, "?", "&");
    return buffer_text(&out);
}

static const char *header_value(Arena *arena, const GeneratedInput *input) {
    bool joins = is_list(input) && input->parameter->style != PARAMETER_STYLE_JSON;
    return joins ? joined_by_commas(arena, input) : placeholder(arena, input);
}

static Value *request_headers(const Generator *generator) {
    Arena *arena = generator->arena;
    Value *headers = value_object(arena);
    Items cookies = {0};
    LIST_EACH (const GeneratedInput, input, &generator->inputs) {
        if (!is_in(input, PARAMETER_IN_HEADER) && !is_in(input, PARAMETER_IN_COOKIE))
            continue;
        const char *name = input->parameter->name, *value = header_value(arena, input);
        if (is_in(input, PARAMETER_IN_COOKIE))
            add_item(arena, &cookies, input,
                     text_format(arena, "%s=%s", encoded_key(arena, string_of(name)), value));
        else
            value_add_text(arena, headers, name,
                           is_list(input) && !input->required ? block(arena, input->name, value)
                                                              : value);
    }
    Buffer cookie = {.arena = arena};
    write_items(&cookie, &cookies, "", "; ");
    if (cookie.length)
        value_set(arena, headers, STRING("Cookie"), value_string(arena, buffer_string(&cookie)));
    return headers;
}

static const char *json_value(Arena *arena, const GeneratedInput *input) {
    const char *quote = generated_input_type(input) == SCHEMA_STRING ? "\"" : "";
    return text_format(arena, "%s{{%s}}%s", quote, input->name, quote);
}

static const char *json_body(const Generator *generator) {
    Arena *arena = generator->arena;
    Items members = {0};
    LIST_EACH (const GeneratedInput, input, &generator->inputs) {
        if (input->parameter)
            continue;
        Buffer key = {.arena = arena};
        json_write_string(&key, input->member, JSON_VALID_UTF8);
        /* A template has no escape for {{, but JSON has. */
        String safe = string_replace(arena, buffer_string(&key), STRING("{"), STRING("\\u007b"));
        add_item(arena, &members, input,
                 text_format(arena, "\n  %s: %s", safe.bytes, json_value(arena, input)));
    }
    Buffer inner = {.arena = arena};
    write_items(&inner, &members, "", ",");
    const char *gap = buffer_text(&inner)[0] == '{' ? " " : "";
    return members.count ? text_format(arena, "{%s%s\n}\n", gap, buffer_text(&inner)) : "{}";
}

static const Value *multipart_field(Arena *arena, const GeneratedInput *input) {
    const SchemaView *view = schema_view(input->schema);
    bool is_file = string_is(view->format, "binary");
    if (!is_file && view->type != SCHEMA_OBJECT)
        return value_text(arena, placeholder(arena, input));
    Value *part = value_object(arena);
    value_add_text(arena, part, "content", placeholder(arena, input));
    value_add_text(arena, part, is_file ? "filename" : "contentType",
                   is_file ? input->name : "application/json");
    return part;
}

static const Value *form_body(const Generator *generator) {
    Arena *arena = generator->arena;
    Value *form = value_object(arena);
    LIST_EACH (const GeneratedInput, input, &generator->inputs) {
        if (input->parameter)
            continue;
        String key = input->member;
        if (is_list(input) && !string_ends_with(key, STRING("[]")) &&
            openapi_form_field(arena, generator->media, key).style == PARAMETER_STYLE_DEEP_OBJECT)
            key = string_concat(arena, key, STRING("[]"));
        value_add_member(arena, form, key,
                         generator->media->kind == MEDIA_MULTIPART
                             ? multipart_field(arena, input)
                             : value_text(arena, placeholder(arena, input)));
    }
    return form;
}

/* The input that is the whole body, or NULL. It is always the last. */
static const GeneratedInput *whole_body(const Generator *generator) {
    size_t count = generator->inputs.count;
    const GeneratedInput *last = count ? &generator->inputs.items[count - 1] : NULL;
    return last && !last->parameter && !last->member.bytes ? last : NULL;
}

static const char *whole_body_text(Arena *arena, const GeneratedInput *input) {
    const char *text = input->is_text ? placeholder(arena, input) : json_value(arena, input);
    return input->required ? text : block(arena, input->name, text);
}

const Value *generate_request(const Generator *generator) {
    Arena *arena = generator->arena;
    const OpenApiMedia *media = generator->media;
    const GeneratedInput *whole = whole_body(generator);
    bool is_form = media && !whole && media->kind != MEDIA_JSON;
    Value *headers = request_headers(generator);
    if (media && !is_form)
        value_add(arena, headers, "Content-Type", value_string(arena, openapi_media_type(media)));

    Value *request = value_object(arena);
    value_add_text(arena, request, "method", generator->operation->entry->method);
    value_add_text(arena, request, "path", request_path(generator));
    value_add(arena, request, "headers", headers->count ? headers : NULL);
    if (is_form)
        value_add(arena, request, media->kind == MEDIA_FORM ? "form" : "multipart",
                  form_body(generator));
    else if (media)
        value_add_text(arena, request, "body",
                       whole ? whole_body_text(arena, whole) : json_body(generator));
    return request;
}
