/* Reads bodies as values. */
#include "data/json.h"
#include "model/multipart.h"
#include "openapi/codec/text_tree.h"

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
    Multipart multipart;
    const Value *value;
    switch (content_type.length ? media_kind_of(content_type) : media->kind) {
    case MEDIA_JSON:
        if (string_starts_with(body, STRING("\xEF\xBB\xBF")))
            body = string_slice(body, 3, NOT_FOUND);
        return json_parse(arena, body, error);
    case MEDIA_FORM:
        fields = text_pairs_parse(arena, body);
        return read_fields(arena, media, &fields);
    case MEDIA_MULTIPART:
        if (!multipart_parse(arena, content_type, body, &multipart))
            break;
        LIST_EACH (const Part, part, &multipart.parts)
            LIST_PUSH(arena, &fields, (TextPair){.name = part->name, .value = part->content});
        return read_fields(arena, media, &fields);
    case MEDIA_NOTATION:
        content_type = content_type.length ? content_type : string_of(media->type);
        if ((value = notation_of(content_type)->read(arena, media->schema, body)))
            return value;
        break;
    case MEDIA_OTHER:
        break;
    }
    error_fail(error, "the body is malformed, or of a type that cannot be read");
    return NULL;
}
