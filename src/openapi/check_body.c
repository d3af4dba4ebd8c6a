#include "openapi/check_body.h"

#include "openapi/check_events.h"
#include "openapi/codec/text_tree.h"

static bool is_nested_too_deeply(String json) {
    size_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < json.length && depth <= NESTING_LIMIT; i++) {
        char c = json.bytes[i];
        if (in_string && c == '\\')
            i++;
        else if (c == '"')
            in_string = !in_string;
        else if (!in_string && (c == '[' || c == '{'))
            depth++;
        else if (!in_string && (c == ']' || c == '}') && depth > 0)
            depth--;
    }
    return depth > NESTING_LIMIT;
}

static bool describes_bytes(const Schema *schema) {
    return string_is(schema_view(schema)->format, "binary");
}

static void refuse_media_type(Arena *arena, const OpenApiContent *content, Validation *validation) {
    NameList types = {0};
    LIST_EACH (const OpenApiMedia, media, content)
        LIST_PUSH(arena, &types, text_printable(arena, media->type));
    validation_add(arena, validation, "header.Content-Type",
                   text_format(arena, "must be %s", names_join(arena, &types, " or ")));
}

static void report_unreadable(Arena *arena, const Body *body, MediaKind kind, String type,
                              Validation *validation) {
    if (!type.length)
        validation_skip(validation, "the body has no Content-Type");
    else if (kind == MEDIA_JSON && string_contains_fold(type, STRING("stream")))
        validation_skip(validation, "the body is a stream of JSON values");
    else if (kind == MEDIA_JSON && is_nested_too_deeply(body->bytes))
        validation_skip(validation,
                        text_format(arena, "the body is nested past %d levels", NESTING_LIMIT));
    else
        validation_add(arena, validation, "body",
                       kind == MEDIA_JSON ? "is not valid JSON"
                       : notation_of(type)
                           ? text_format(arena, "is not valid %s", notation_of(type)->name)
                       : kind == MEDIA_MULTIPART ? "is not a valid multipart body"
                                                 : "is malformed");
}

static bool validate_body(Arena *arena, const Body *body, String type, const Schema *schema,
                          const Value *value, Validation *validation) {
    bool is_merge_patch = body->direction == SCHEMA_IN_REQUEST &&
                          string_contains_fold(media_type_essence(type), STRING("merge-patch"));
    return is_merge_patch
               ? schema_validate_merge_patch(arena, schema, value, "body", validation)
               : schema_validate(arena, schema, value, body->direction, "body", validation);
}

/* Where the Content-Type does not tell entries apart, the body may be any of them. */
static const Schema *fitting_schema(Arena *arena, const Body *body, String type,
                                    const OpenApiMedia *first, const Value *value) {
    LIST_EACH (const OpenApiMedia, media, body->content) {
        bool is_rival = media != first && media->schema != first->schema &&
                        (type.length ? openapi_media_coverage(media, type) ==
                                           openapi_media_coverage(first, type)
                                     : media->kind == first->kind);
        if (is_rival && validate_body(arena, body, type, media->schema, value, NULL))
            return media->schema;
    }
    return first->schema;
}

bool check_body(Arena *arena, const Body *body, Validation *validation) {
    const Header *header = headers_find(body->headers, STRING("Content-Type"));
    String type = header ? string_trim(header->value) : STRING("");
    const OpenApiMedia *media =
        type.length ? openapi_media(body->content, type) : openapi_preferred_media(body->content);
    if (!media) {
        refuse_media_type(arena, body->content, validation);
        /* A server that mislabels all its JSON would otherwise have none of it checked. */
        media = body->parsed ? openapi_media(body->content, STRING("application/json")) : NULL;
        if (media)
            validate_body(arena, body, STRING(""), media->schema, body->parsed, validation);
        return media && media->schema;
    }
    StreamKind stream = body->direction == SCHEMA_IN_RESPONSE ? stream_kind_of(type) : STREAM_NONE;
    if (stream != STREAM_NONE)
        return check_events(arena, media, stream, body->bytes, validation);
    if (body->is_sample) {
        validation_skip(validation, "the body had not ended, and only its start was read");
        return false;
    }
    MediaKind kind = type.length ? media_kind_of(type) : media->kind;
    bool is_unread = kind == MEDIA_NOTATION &&
                     !(body->reads_notations && text_tree_is_structured(media->schema));
    if (kind == MEDIA_OTHER || is_unread || describes_bytes(media->schema)) {
        validation_skip(validation, "the body is neither JSON nor a form");
        return false;
    }
    if ((kind == MEDIA_FORM || kind == MEDIA_MULTIPART) &&
        !(schema_view(media->schema)->types & SCHEMA_OBJECT)) {
        validation_skip(validation, "the schema of the form is not an object");
        return false;
    }
    Error error = {.arena = arena};
    const Value *value = kind == MEDIA_JSON && body->parsed
                             ? body->parsed
                             : openapi_decode_body(arena, media, type, body->bytes, &error);
    if (!value) {
        report_unreadable(arena, body, kind, type, validation);
        return false;
    }
    const Schema *schema = fitting_schema(arena, body, type, media, value);
    validate_body(arena, body, type, schema, value, validation);
    return schema != NULL;
}
