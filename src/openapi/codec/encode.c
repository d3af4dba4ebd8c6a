/* Says how a form field, a file or a body is to be written. */
#include "openapi/codec.h"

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
        if (!string_is(name, encoding->name))
            continue;
        field.content_type = encoding->content_type;
        field.allow_empty = encoding->allow_empty;
        field.has_style = encoding->has_style;
        field.style = encoding->has_style ? encoding->style : field.style;
        field.explode = !encoding->has_style || encoding->explode;
    }
    return field;
}

/* Whether it is one type, and text that a template can hold. */
static bool is_concrete(String written) {
    String essence = media_type_essence(written), type, subtype;
    return string_cut(essence, '/', &type, &subtype) && http_is_token(type) &&
           http_is_token(subtype) && !string_contains(essence, STRING("*"));
}

static String sendable(String written) {
    bool is_safe = true;
    for (size_t i = 0; i < written.length; i++)
        is_safe &= written.bytes[i] != '{' && (unsigned char)written.bytes[i] >= ' ';
    return is_safe ? written : media_type_essence(written);
}

String openapi_media_type(const OpenApiMedia *media) {
    String written = string_of(media->type);
    if (is_concrete(written))
        return sendable(written);
    if (media->kind == MEDIA_JSON || media->kind == MEDIA_NOTATION)
        return string_of(media->kind == MEDIA_JSON ? "application/json"
                                                   : notation_of(written)->type);
    return string_is_fold(media_type_essence(written), "text/*")
               ? STRING("text/plain")
               : STRING("application/octet-stream");
}

String openapi_part_type(const OpenApiParameter *field) {
    String first, rest;
    string_cut(string_of(field->content_type), ',', &first, &rest);
    return is_concrete(first) ? sendable(string_trim(first)) : STRING("");
}

static String content_media_type(const SchemaView *view) {
    String type = {0};
    LIST_EACH (const Schema *const, part, &view->parts) {
        const Value *source = schema_source(*part);
        if (value_get(source, "contentEncoding"))
            return (String){0};
        type = type.length > 0 ? type : value_as_string(value_get(source, "contentMediaType"));
    }
    return type;
}

/* The first of a list of media types that there is a sample of, else the first that is no range. */
static Upload upload_of_types(Arena *arena, String types) {
    Upload upload = {0};
    for (String type; types.length > 0 && !upload.file && string_next_piece(&types, ',', &type);) {
        type = string_trim(type);
        upload.file = file_type_of_media(arena, media_type_essence(type));
        if (upload.file || upload.type.length == 0)
            upload.type = is_concrete(type) ? sendable(type) : STRING("");
    }
    return upload;
}

Upload openapi_upload(Arena *arena, const OpenApiOperation *operation,
                      const OpenApiParameter *field) {
    const SchemaView *outer = schema_view(field->schema);
    const SchemaView *view = outer->type == SCHEMA_ARRAY ? schema_view(outer->items) : outer;
    String own = content_media_type(view), declared = string_of(field->content_type);
    bool is_body = !*field->name, is_binary = string_is(view->format, "binary");
    /* A part that is declared as JSON, XML or plain text holds a value, and is no file. */
    bool names_file = declared.length > 0 && !media_type_is_json(declared) &&
                      !string_starts_with(declared, STRING("text/plain")) &&
                      (is_body || !notation_of(declared)) &&
                      !(is_body && string_starts_with(declared, STRING("*/*")));
    bool takes_bytes = (view->type == SCHEMA_STRING || view->type == SCHEMA_ANY_TYPE) &&
                       !view->enumeration && (is_binary || view->format.length == 0);
    if (!takes_bytes || !(is_binary || own.length > 0 || names_file))
        return (Upload){0};

    Upload upload = upload_of_types(arena, declared.length > 0 ? declared : own);
    const String hints[] = {own,
                            string_of(field->name),
                            outer->description,
                            view->description,
                            operation->entry->summary,
                            string_of(operation->entry->name),
                            string_of(operation->path)};
    bool is_open = upload.type.length == 0 || string_is(upload.type, "application/octet-stream");
    for (size_t i = 0; is_open && !upload.file && i < COUNT_OF(hints); i++)
        upload.file = file_type_named_in(arena, hints[i]);
    upload.file = upload.file ? upload.file : file_type_of_extension(STRING("txt"));
    upload.type = upload.type.length > 0 ? upload.type : string_of(upload.file->media_type);
    return upload;
}
