#include "infer/project/template_text.h"

#include "base/encoding.h"
#include "infer/project/template_body.h"
#include "rpc/extensions.h"

static const char *encoded_key(Arena *arena, String key) {
    Buffer out = {.arena = arena};
    percent_encode(&out, key, PERCENT_FORM_KEY);
    return buffer_text(&out);
}

static void write_literal(Buffer *out, String literal) {
    for (size_t i = 0; i < literal.length; i++) {
        unsigned char byte = (unsigned char)literal.bytes[i];
        if (byte <= ' ' || byte >= 0x7F || strchr("{}\"<>\\^`|", byte))
            buffer_format(out, "%%%02X", byte);
        else
            buffer_add_byte(out, (char)byte);
    }
}

static bool is_in(const RequestField *field, ParameterLocation location) {
    return field->parameter && field->parameter->location == location;
}

static void write_variable(Buffer *out, const TemplateWriter *writer, String name) {
    LIST_EACH (const RequestField *const, root, &writer->operation->roots) {
        const OpenApiParameter *parameter = (*root)->parameter;
        if (!is_in(*root, PARAMETER_IN_PATH) || !string_is(name, parameter->name))
            continue;
        if (parameter->style == PARAMETER_STYLE_LABEL)
            buffer_add_byte(out, '.');
        if (parameter->style == PARAMETER_STYLE_MATRIX)
            buffer_format(out, ";%s=", encoded_key(out->arena, name));
        buffer_add_text(out, writer_styled(writer, *root, parameter));
        return;
    }
}

/* Some documents write a fixed query into the key of a path, as in /{bucket}?acl. */
static void add_fixed_pairs(Arena *arena, const OpenApiOperation *declared, Items *pairs) {
    String path, rest, pair, name, value;
    string_cut(string_of(declared->entry->path), '#', &path, &rest);
    if (!string_cut(path, '?', &path, &rest) || string_contains(rest, STRING("}")))
        return;
    while (string_next_piece(&rest, '&', &pair)) {
        string_cut(pair, '=', &name, &value);
        if (!name.length || openapi_parameter(declared, PARAMETER_IN_QUERY, name))
            continue;
        Buffer text = {.arena = arena};
        write_literal(&text, pair);
        LIST_PUSH(arena, pairs, (Item){.text = buffer_text(&text)});
    }
}

/* `key` is encoded. A list that was taken apart has one element, which every style writes alike. */
static void add_pairs(const TemplateWriter *writer, const RequestField *field, const char *key,
                      Items *pairs) {
    Arena *arena = writer->arena;
    bool is_deep = field->parameter->style == PARAMETER_STYLE_DEEP_OBJECT;
    bool is_bracketed = !is_deep || string_ends_with(string_of(key), STRING("[]"));
    if (field->kind == FIELD_VALUE && writer_sends(writer, field)) {
        /* A filter writes its own brackets. */
        const char *text = writer_styled(writer, field, field->parameter);
        bool needs_brackets =
            !is_bracketed && writer_type(writer, field) == SCHEMA_ARRAY && !strchr(text, '|');
        writer_add_item(writer, pairs, field,
                        text_format(arena, "%s%s=%s", key, needs_brackets ? "[]" : "", text));
    }
    LIST_EACH (const RequestField *const, child, &field->children) {
        const char *name = encoded_key(arena, (*child)->name), *inner = key;
        if (field->kind == FIELD_OBJECT)
            inner = is_deep ? text_format(arena, "%s[%s]", key, name) : name;
        else if (field->kind == FIELD_ARRAY && !is_bracketed)
            inner = text_format(arena, "%s[%s]", key, (*child)->kind == FIELD_VALUE ? "" : "0");
        add_pairs(writer, *child, inner, pairs);
    }
}

static const char *join_pairs(const TemplateWriter *writer, ParameterLocation location) {
    Items pairs = {0};
    bool is_query = location == PARAMETER_IN_QUERY;
    if (is_query)
        add_fixed_pairs(writer->arena, writer->operation->declared, &pairs);
    LIST_EACH (const RequestField *const, root, &writer->operation->roots)
        if (is_in(*root, location))
            add_pairs(writer, *root, encoded_key(writer->arena, (*root)->name), &pairs);
    return items_join(writer->arena, &pairs, is_query ? "?" : "", is_query ? "&" : "; ");
}

static const char *path_text(const TemplateWriter *writer) {
    Buffer out = {.arena = writer->arena};
    String rest = string_of(writer->operation->declared->path), literal, inside, name;
    while (string_cut(rest, '{', &literal, &inside) && string_cut(inside, '}', &name, &inside)) {
        write_literal(&out, literal);
        write_variable(&out, writer, name);
        rest = inside;
    }
    write_literal(&out, rest);
    buffer_add_text(&out, join_pairs(writer, PARAMETER_IN_QUERY));
    return buffer_text(&out);
}

/* Asked for nothing, some frameworks answer in HTML. Empty if the spec does not say. */
static String type_to_accept(const OpenApiOperation *declared) {
    if (declared->accept && *declared->accept && !strpbrk(declared->accept, "{\r\n"))
        return string_of(declared->accept);
    bool may_have_content = false;
    LIST_EACH (const OpenApiResponse, response, &declared->responses) {
        const OpenApiMedia *media = openapi_preferred_media(&response->content);
        bool is_success = response->low / 100 == 2;
        /* The type of an error tells nothing of a success whose content is not documented. */
        may_have_content |= is_success && response->low != 204;
        if (!media || (!is_success && (may_have_content || response->low != 0)))
            continue;
        SchemaType type = schema_view(media->schema)->type;
        bool is_data = media->kind == MEDIA_JSON && (type == SCHEMA_OBJECT || type == SCHEMA_ARRAY);
        String essence = media_type_essence(string_of(media->type)),
               own = openapi_media_type(media);
        if (is_data || string_equal(media_type_essence(own), essence))
            return own;
    }
    return string_of(declared->accept ? "application/json" : "");
}

static Value *write_request(Arena *arena, const Operation *operation, const Call *call) {
    Value *headers = value_object(arena), *body = value_object(arena);
    TemplateWriter writer = {
        .arena = arena, .operation = operation, .call = call, .headers = headers, .request = body};
    if (!operation->has_own_accept)
        value_add_string(arena, headers, "Accept", type_to_accept(operation->declared));
    LIST_EACH (const RequestField *const, root, &operation->roots) {
        const OpenApiParameter *parameter = (*root)->parameter;
        if (!parameter) {
            writer_add_body(&writer, *root);
        } else if (parameter->location == PARAMETER_IN_HEADER && writer_sends(&writer, *root)) {
            /* A header that is one placeholder is left out by itself. */
            const char *text = writer_styled(&writer, *root, parameter);
            value_add_text(arena, headers, parameter->name,
                           strchr(text, '#') ? writer_if_given(&writer, *root, text) : text);
        }
    }
    const char *cookies = join_pairs(&writer, PARAMETER_IN_COOKIE);
    if (*cookies)
        value_set(arena, headers, STRING("Cookie"), value_text(arena, cookies));
    if (!operation->media && call)
        value_add_text(arena, headers, "Content-Type", call->content_type);

    const OpenApiEntry *entry = operation->declared->entry;
    Value *request = value_object(arena);
    if (entry_extension(entry, EXTENSION_GRPC)) {
        value_add(arena, request, "rpc", entry_extension(entry, EXTENSION_GRPC));
    } else {
        value_add_text(arena, request, "method", entry_wire_method(entry));
        value_add_text(arena, request, "path", envelope_of_entry(entry) ? "." : path_text(&writer));
        value_add_filled(arena, request, "headers", headers);
    }
    VALUE_EACH_MEMBER (member, body)
        value_add_member(arena, request, member->key, member->value);
    return request;
}

Value *call_request_template(Arena *arena, const Call *call) {
    return write_request(arena, call->operation, call);
}

Value *open_request_template(Arena *arena, const Operation *operation) {
    return write_request(arena, operation, NULL);
}
