#include "infer/project/template_text.h"

#include "base/encoding.h"
#include "data/json.h"

static const char *placeholder(Arena *arena, const RequestField *field) {
    return text_format(arena, "{{%s}}", field->input);
}

static bool is_sent(const Call *call, const RequestField *field) {
    return call_sends(call, field) || (field->required && field->kind != FIELD_VALUE);
}

/* Looks through choices to the alternative that is sent. */
static const RequestField *chosen(const Call *call, const RequestField *field) {
    while (field->kind == FIELD_CHOICE) {
        const RequestField *branch = field->children.items[0];
        LIST_EACH (const RequestField *const, child, &field->children)
            branch = call_sends(call, *child) ? *child : branch;
        field = branch;
    }
    return field;
}

static void write_json(Buffer *out, const Call *call, const RequestField *field, size_t indent);

static void write_json_object(Buffer *out, const Call *call, const RequestField *field,
                              size_t indent) {
    const char *separator = "\n";
    buffer_add_byte(out, '{');
    LIST_EACH (const RequestField *const, child, &field->children) {
        if (!is_sent(call, *child))
            continue;
        buffer_add_text(out, separator);
        buffer_add_repeated(out, ' ', indent + 2);
        json_write_string(out, (*child)->name, JSON_VALID_UTF8);
        buffer_add_text(out, ": ");
        write_json(out, call, *child, indent + 2);
        separator = ",\n";
    }
    if (*separator == ',') {
        buffer_add_byte(out, '\n');
        buffer_add_repeated(out, ' ', indent);
    }
    buffer_add_byte(out, '}');
}

static void write_json(Buffer *out, const Call *call, const RequestField *field, size_t indent) {
    field = chosen(call, field);
    const Fill *fill = call_fill(call, field);
    SchemaType type = schema_view(field->schema)->type;
    if (field->kind == FIELD_OBJECT) {
        write_json_object(out, call, field, indent);
    } else if (field->kind == FIELD_ARRAY) {
        buffer_add_byte(out, '[');
        if (is_sent(call, field->children.items[0]))
            write_json(out, call, field->children.items[0], indent);
        buffer_add_byte(out, ']');
    } else if (!fill) {
        buffer_add_text(out, "null");
    } else {
        bool is_text =
            type == SCHEMA_STRING || (type == SCHEMA_ANY_TYPE && fill->value->kind == VALUE_STRING);
        buffer_format(out, is_text ? "\"{{%s}}\"" : "{{%s}}", field->input);
    }
}

/* The fields of a form, as `request.form` nests them. NULL if none is sent. */
static const Value *form_value(Arena *arena, const Call *call, const RequestField *field) {
    field = chosen(call, field);
    if (!call_sends(call, field))
        return NULL;
    if (field->kind == FIELD_VALUE)
        return value_text(arena, placeholder(arena, field));
    Value *fields = field->kind == FIELD_ARRAY ? value_array(arena) : value_object(arena);
    LIST_EACH (const RequestField *const, child, &field->children) {
        const Value *inner = form_value(arena, call, *child);
        if (field->kind == FIELD_ARRAY)
            value_push(arena, fields, inner);
        else
            value_add_member(arena, fields, (*child)->name, inner);
    }
    return fields;
}

static const Value *multipart_field(Arena *arena, const Call *call, const RequestField *field) {
    for (field = chosen(call, field); field->kind == FIELD_ARRAY;)
        field = chosen(call, field->children.items[0]);
    const Value *source = schema_source(field->schema);
    Value *part = value_object(arena);
    if (field->kind == FIELD_OBJECT) {
        Buffer json = {.arena = arena};
        write_json(&json, call, field, 0);
        value_add_text(arena, part, "content", buffer_text(&json));
        value_add_text(arena, part, "contentType", "application/json");
    } else if (string_is(schema_view(field->schema)->format, "binary") ||
               value_is_text(value_get(source, "type"), "file") ||
               value_get(source, "contentMediaType")) {
        value_add_text(arena, part, "content", placeholder(arena, field));
        value_add_text(arena, part, "filename", "aat.txt");
        value_add_text(arena, part, "contentType", "text/plain");
    } else {
        return value_text(arena, placeholder(arena, field));
    }
    return part;
}

static const char *content_type(const OpenApiMedia *media) {
    if (media->kind == MEDIA_FORM)
        return "application/x-www-form-urlencoded";
    if (!strchr(media->type, '*'))
        return media->type;
    return media->kind == MEDIA_JSON ? "application/json" : "application/octet-stream";
}

static void add_body(Arena *arena, const Call *call, const RequestField *body, Value *headers,
                     Value *request) {
    const OpenApiMedia *media = call->operation->media;
    bool has_fields = chosen(call, body)->kind == FIELD_OBJECT && call_sends(call, body);
    if (media->kind == MEDIA_FORM && has_fields) {
        value_add(arena, request, "form", form_value(arena, call, body));
    } else if (media->kind == MEDIA_MULTIPART && has_fields) {
        Value *fields = value_object(arena);
        LIST_EACH (const RequestField *const, child, &chosen(call, body)->children)
            if (call_sends(call, *child))
                value_add_member(arena, fields, (*child)->name,
                                 multipart_field(arena, call, *child));
        value_add(arena, request, "multipart", fields);
    } else if (media->kind != MEDIA_MULTIPART) {
        Buffer text = {.arena = arena};
        if (media->kind == MEDIA_JSON) {
            write_json(&text, call, body, 0);
            buffer_add_text(&text, memchr(text.bytes, '\n', text.length) ? "\n" : "");
        } else if (media->kind == MEDIA_OTHER) {
            buffer_add_text(&text, placeholder(arena, body));
        }
        value_add_text(arena, headers, "Content-Type",
                       call->content_type ? call->content_type : content_type(media));
        value_add_text(arena, request, "body", buffer_text(&text));
    }
}

static void add_pairs(Arena *arena, const Call *call, const RequestField *field, String key,
                      NameList *pairs) {
    if (field->kind == FIELD_VALUE && call_fill(call, field)) {
        Buffer pair = {.arena = arena};
        percent_encode(&pair, key, PERCENT_FORM_KEY);
        buffer_format(&pair, "={{%s}}", field->input);
        LIST_PUSH(arena, pairs, buffer_text(&pair));
    }
    LIST_EACH (const RequestField *const, child, &field->children) {
        String inner = field->kind == FIELD_OBJECT ? (*child)->name : key;
        if (field->kind == FIELD_OBJECT && field->parameter->style == PARAMETER_STYLE_DEEP_OBJECT)
            inner = string_format(arena, "%s[%s]", string_to_text(arena, key),
                                  string_to_text(arena, inner));
        add_pairs(arena, call, *child, inner, pairs);
    }
}

static const char *path_text(Arena *arena, const Operation *operation, const NameList *query) {
    Buffer out = {.arena = arena};
    String rest = string_of(operation->declared->path), before, name;
    LIST_EACH (const RequestField *const, key, &operation->keys) {
        const OpenApiParameter *parameter = (*key)->parameter;
        string_cut(rest, '{', &before, &rest);
        string_cut(rest, '}', &name, &rest);
        buffer_add(&out, before);
        if (parameter->style == PARAMETER_STYLE_MATRIX)
            buffer_format(&out, ";%s=", parameter->name);
        buffer_format(&out, "%s{{%s}}", parameter->style == PARAMETER_STYLE_LABEL ? "." : "",
                      (*key)->input);
    }
    buffer_add(&out, rest);
    buffer_format(&out, "%s%s", query->count > 0 ? "?" : "", names_join(arena, query, "&"));
    return buffer_text(&out);
}

/* A server that can also answer in XML may prefer it. */
static const char *type_to_accept(const OpenApiOperation *declared) {
    LIST_EACH (const OpenApiResponse, response, &declared->responses) {
        const OpenApiMedia *media = openapi_preferred_media(&response->content);
        if (response->low / 100 == 2 && response->content.count > 1 && media->kind == MEDIA_JSON)
            return content_type(media);
    }
    return NULL;
}

Value *call_request_template(Arena *arena, const Call *call) {
    const Operation *operation = call->operation;
    Value *headers = value_object(arena), *body = value_object(arena);
    NameList query = {0}, cookies = {0};
    value_add_text(arena, headers, "Accept", type_to_accept(operation->declared));
    LIST_EACH (const RequestField *const, root, &operation->roots) {
        const OpenApiParameter *parameter = (*root)->parameter;
        if (!parameter)
            add_body(arena, call, *root, headers, body);
        else if (parameter->location == PARAMETER_IN_QUERY)
            add_pairs(arena, call, *root, (*root)->name, &query);
        else if (parameter->location == PARAMETER_IN_COOKIE)
            add_pairs(arena, call, *root, (*root)->name, &cookies);
        else if (parameter->location == PARAMETER_IN_HEADER && call_fill(call, *root))
            value_add_text(arena, headers, parameter->name, placeholder(arena, *root));
    }
    value_add_text(arena, headers, "Cookie", names_join(arena, &cookies, "; "));

    Value *request = value_object(arena);
    value_add_text(arena, request, "method", operation->declared->entry->method);
    value_add_text(arena, request, "path", path_text(arena, operation, &query));
    value_add(arena, request, "headers", headers->count > 0 ? headers : NULL);
    VALUE_EACH_MEMBER (member, body)
        value_add_member(arena, request, member->key, member->value);
    return request;
}
