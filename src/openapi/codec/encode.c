/* Writes values as parameters and bodies. */
#include <inttypes.h>

#include "base/encoding.h"
#include "data/json.h"
#include "openapi/codec/text_tree.h"

/* What a value is made of. An array's pieces have no names; a scalar is one piece. */
static TextPairs pieces_of(Arena *arena, const OpenApiParameter *parameter, const Value *value) {
    TextPairs pieces = {0};
    if (parameter->style == PARAMETER_STYLE_JSON) {
        LIST_PUSH(arena, &pieces, (TextPair){.value = json_encode(arena, value)});
        return pieces;
    }
    VALUE_EACH_ITEM (item, value)
        LIST_PUSH(arena, &pieces, (TextPair){.value = value_to_text(arena, item)});
    VALUE_EACH_MEMBER (member, value)
        LIST_PUSH(arena, &pieces,
                  (TextPair){member->key.bytes ? member->key : STRING(""),
                             value_to_text(arena, member->value)});
    if (!pieces.count) {
        bool is_container = value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT);
        LIST_PUSH(arena, &pieces,
                  (TextPair){.value = is_container ? STRING("") : value_to_text(arena, value)});
    }
    return pieces;
}

static void add_text(Buffer *out, String text, bool for_path) {
    if (for_path)
        percent_encode(out, text, PERCENT_PATH);
    else
        buffer_add(out, text);
}

/* `unnamed_prefix` goes before each piece that has no name. */
static void add_joined(Buffer *out, const OpenApiParameter *parameter, const TextPairs *pieces,
                       String unnamed_prefix) {
    bool for_path = parameter->location == PARAMETER_IN_PATH;
    char delimiter = parameter_delimiter(parameter);
    String between = {&delimiter, 1};
    bool escape_delimiter = for_path && !strchr(",.;", delimiter);
    for (size_t i = 0; i < pieces->count; i++) {
        if (i > 0)
            add_text(out, between, escape_delimiter);
        if (pieces->items[i].name.bytes) {
            add_text(out, pieces->items[i].name, for_path);
            add_text(out, parameter->explode ? STRING("=") : between, escape_delimiter);
        } else {
            buffer_add(out, unnamed_prefix);
        }
        add_text(out, pieces->items[i].value, for_path);
    }
}

static void add_deep(Arena *arena, TextPairs *pairs, String name, const Value *value) {
    if (!value_count(value)) {
        bool is_container = value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT);
        LIST_PUSH(arena, pairs,
                  (TextPair){name, is_container ? STRING("") : value_to_text(arena, value)});
    }
    for (size_t i = 0; i < value_count(value); i++) {
        bool is_array = value->kind == VALUE_ARRAY;
        Buffer key = {.arena = arena};
        buffer_add(&key, name);
        buffer_add_byte(&key, '[');
        buffer_add(&key, is_array ? string_format(arena, "%zu", i) : value->members[i].key);
        buffer_add_byte(&key, ']');
        add_deep(arena, pairs, buffer_string(&key),
                 is_array ? value->items[i] : value->members[i].value);
    }
}

TextPairs openapi_encode_pairs(Arena *arena, const OpenApiParameter *parameter,
                               const Value *value) {
    String name = string_of(parameter->name);
    TextPairs pairs = {0};
    if (parameter->style == PARAMETER_STYLE_DEEP_OBJECT) {
        add_deep(arena, &pairs, name, value);
        return pairs;
    }
    TextPairs pieces = pieces_of(arena, parameter, value);
    if (parameter->explode) {
        LIST_EACH (TextPair, piece, &pieces)
            piece->name = piece->name.bytes ? piece->name : name;
        return pieces;
    }
    Buffer joined = {.arena = arena};
    add_joined(&joined, parameter, &pieces, STRING(""));
    LIST_PUSH(arena, &pairs, (TextPair){name, buffer_string(&joined)});
    return pairs;
}

static void add_pairs(Buffer *out, const TextPairs *pairs, bool for_cookie) {
    LIST_EACH (const TextPair, pair, pairs) {
        if (out->length)
            buffer_add_text(out, for_cookie ? "; " : "&");
        percent_encode(out, pair->name, PERCENT_FORM_KEY);
        buffer_add_byte(out, '=');
        percent_encode(out, pair->value, for_cookie ? PERCENT_PATH : PERCENT_QUERY);
    }
}

String openapi_encode_parameter(Arena *arena, const OpenApiParameter *parameter,
                                const Value *value) {
    Buffer out = {.arena = arena};
    if (parameter->location != PARAMETER_IN_PATH && parameter->location != PARAMETER_IN_HEADER) {
        TextPairs pairs = openapi_encode_pairs(arena, parameter, value);
        add_pairs(&out, &pairs, parameter->location == PARAMETER_IN_COOKIE);
        return buffer_string(&out);
    }
    String prefix = STRING("");
    if (parameter->style == PARAMETER_STYLE_LABEL)
        buffer_add_byte(&out, '.');
    if (parameter->style == PARAMETER_STYLE_MATRIX) {
        String named = string_format(arena, "%s=", parameter->name);
        buffer_add_byte(&out, ';');
        if (parameter->explode)
            prefix = named;
        else
            buffer_add(&out, named);
    }
    TextPairs pieces = pieces_of(arena, parameter, value);
    add_joined(&out, parameter, &pieces, prefix);
    return buffer_string(&out);
}

OpenApiParameter openapi_form_field(Arena *arena, const OpenApiMedia *media, String name) {
    const SchemaView *form = schema_view(media->schema);
    const SchemaProperty *property = schema_property(form, name);
    OpenApiParameter field = {
        .name = string_to_text(arena, name),
        .location = PARAMETER_IN_FORM,
        .style = PARAMETER_STYLE_FORM,
        .explode = true,
        .required = property && schema_property_is_required(property, SCHEMA_IN_REQUEST),
        .schema = schema_of_member(form, name),
    };
    if (schema_view(field.schema)->type == SCHEMA_OBJECT)
        field.style = PARAMETER_STYLE_JSON;
    LIST_EACH (const OpenApiParameter, encoding, &media->encodings) {
        if (string_is(name, encoding->name)) {
            field.style = encoding->style;
            field.explode = encoding->explode;
            field.allow_empty = encoding->allow_empty;
        }
    }
    return field;
}

/* An exploded object would lose the field's name, so it goes as JSON. */
static OpenApiParameter field_for(Arena *arena, const OpenApiMedia *media, const Member *member) {
    OpenApiParameter field = openapi_form_field(arena, media, member->key);
    if (member->value->kind == VALUE_OBJECT && field.style == PARAMETER_STYLE_FORM && field.explode)
        field.style = PARAMETER_STYLE_JSON;
    return field;
}

static void add_part(Buffer *out, const OpenApiParameter *field, const TextPair *pair) {
    const SchemaView *view = schema_view(field->schema);
    view = view->type == SCHEMA_ARRAY ? schema_view(view->items) : view;
    buffer_add_text(out, "\r\nContent-Disposition: form-data");
    disposition_add_parameter(out, "name", pair->name);
    if (string_is(view->format, "binary")) {
        disposition_add_parameter(out, "filename", STRING("sample.txt"));
        buffer_add_text(out, "\r\nContent-Type: application/octet-stream");
    } else if (field->style == PARAMETER_STYLE_JSON) {
        buffer_add_text(out, "\r\nContent-Type: application/json");
    }
    buffer_add_text(out, "\r\n\r\n");
    buffer_add(out, pair->value);
    buffer_add_text(out, "\r\n");
}

static String encode_multipart(Arena *arena, const OpenApiMedia *media, const Value *value,
                               String *content_type) {
    /* A text cannot hold its own hash, so this boundary occurs in no field. */
    const char *boundary =
        text_format(arena, "aat-%016" PRIx64, string_hash(json_encode(arena, value)));
    *content_type = string_format(arena, "multipart/form-data; boundary=%s", boundary);
    Buffer out = {.arena = arena};
    VALUE_EACH_MEMBER (member, value) {
        OpenApiParameter field = field_for(arena, media, member);
        TextPairs pairs = openapi_encode_pairs(arena, &field, member->value);
        LIST_EACH (const TextPair, pair, &pairs) {
            buffer_format(&out, "--%s", boundary);
            add_part(&out, &field, pair);
        }
    }
    buffer_format(&out, "--%s--\r\n", boundary);
    return buffer_string(&out);
}

String openapi_media_type(const OpenApiMedia *media) {
    String written = string_of(media->type), essence = media_type_essence(written), type, subtype;
    if (string_cut(essence, '/', &type, &subtype) && http_is_token(type) &&
        http_is_token(subtype) && !string_contains(essence, STRING("*")))
        return strpbrk(media->type, "{\r\n") ? essence : written;
    if (media->kind == MEDIA_JSON)
        return STRING("application/json");
    return string_is_fold(essence, "text/*") ? STRING("text/plain")
                                             : STRING("application/octet-stream");
}

String openapi_encode_body(Arena *arena, const OpenApiMedia *media, const Value *value,
                           String *content_type) {
    *content_type = openapi_media_type(media);
    if (media->kind == MEDIA_JSON)
        return json_encode(arena, value);
    if (media->kind == MEDIA_OTHER || !value_is(value, VALUE_OBJECT))
        return value_to_text(arena, value);
    if (media->kind == MEDIA_MULTIPART)
        return encode_multipart(arena, media, value, content_type);
    Buffer out = {.arena = arena};
    VALUE_EACH_MEMBER (member, value) {
        OpenApiParameter field = field_for(arena, media, member);
        TextPairs pairs = openapi_encode_pairs(arena, &field, member->value);
        add_pairs(&out, &pairs, false);
    }
    return buffer_string(&out);
}
