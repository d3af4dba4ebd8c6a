/* Reads `content` and request bodies. Swagger 2.0 spreads a body over parameters and `consumes`. */
#include "model/http.h"
#include "openapi/model/state.h"
#include "openapi/notation.h"
#include "openapi/schema/shapes.h"

MediaKind media_kind_of(String content_type) {
    if (media_type_is_json(content_type))
        return MEDIA_JSON;
    if (media_type_is_form(content_type))
        return MEDIA_FORM;
    if (notation_of(content_type))
        return MEDIA_NOTATION;
    return string_is_fold(media_type_essence(content_type), "multipart/form-data") ? MEDIA_MULTIPART
                                                                                   : MEDIA_OTHER;
}

static OpenApiMedia media_of_type(Arena *arena, String type, const Schema *schema) {
    String essence = media_type_essence(type);
    bool covers_json = string_is(essence, "*/*") || string_is_fold(essence, "application/*");
    return (OpenApiMedia){string_to_text(arena, type),
                          covers_json ? MEDIA_JSON : media_kind_of(type), schema};
}

static void read_encodings(Arena *arena, OpenApiMedia *media, const Value *encodings) {
    VALUE_EACH_MEMBER (member, encodings) {
        OpenApiParameter field = {string_to_text(arena, member->key), PARAMETER_IN_FORM};
        parameter_read_style(&field, member->value);
        bool styled = value_get(member->value, "style") || value_get(member->value, "explode");
        String type = value_as_string(value_get(member->value, "contentType"));
        field.has_style = styled || media_type_is_json(type);
        field.content_type = type.length > 0 ? string_to_text(arena, type) : NULL;
        field.style = styled ? field.style : PARAMETER_STYLE_JSON;
        LIST_PUSH(arena, &media->encodings, field);
    }
}

OpenApiContent builder_content(OperationBuilder *builder, DocumentPlace holder) {
    OpenApiContent content = {0};
    const Value *written = value_get(holder.value, "content");
    VALUE_EACH_MEMBER (member, written) {
        DocumentPlace place = builder_follow(builder, holder, member->value);
        const Schema *schema = builder_schema(builder, place, value_get(place.value, "schema"));
        OpenApiMedia media = media_of_type(builder->arena, member->key, schema);
        media.item_schema = builder_schema(builder, place, value_get(place.value, "itemSchema"));
        media.examples = builder_examples(builder, place);
        read_encodings(builder->arena, &media, value_get(place.value, "encoding"));
        LIST_PUSH(builder->arena, &content, media);
    }
    return content;
}

OpenApiContent builder_swagger_content(OperationBuilder *builder, const char *key,
                                       const char *fallback, const Schema *schema) {
    const Value *types = value_get(builder->place.value, key);
    /* An empty list clears the document's. */
    types = value_is_unset(types) ? value_get(builder->spec->root, key) : types;
    OpenApiContent content = {0};
    if (value_as_string(types).length)
        LIST_PUSH(builder->arena, &content, media_of_type(builder->arena, types->text, schema));
    VALUE_EACH_ITEM (type, types)
        LIST_PUSH(builder->arena, &content,
                  media_of_type(builder->arena, value_as_string(type), schema));
    if (!content.count)
        LIST_PUSH(builder->arena, &content,
                  media_of_type(builder->arena, string_of(fallback), schema));
    return content;
}

static void read_swagger_form(OperationBuilder *builder, const ParameterPlaces *places) {
    Arena *arena = builder->arena;
    OpenApiOperation *operation = builder->operation;
    Schema *form = schema_store_blank(builder->store);
    form->types = SCHEMA_OBJECT;
    OpenApiParameters fields = {0};
    bool has_file = false;
    LIST_EACH (const DocumentPlace, place, places) {
        String name = value_spelling(value_get(place->value, "name"));
        OpenApiParameter field = builder_parameter(builder, *place, name, PARAMETER_IN_FORM);
        map_put(arena, &form->properties, name,
                field.schema ? field.schema : builder->store->anything);
        if (field.required)
            LIST_PUSH(arena, &form->required, name);
        has_file |= value_is_text(value_get(place->value, "type"), "file");
        field.has_style = true;
        LIST_PUSH(arena, &fields, field);
    }
    operation->body_required = form->required.count > 0;

    const char *usual = has_file ? "multipart/form-data" : "application/x-www-form-urlencoded";
    OpenApiContent declared = builder_swagger_content(builder, "consumes", usual, form);
    LIST_EACH (const OpenApiMedia, media, &declared)
        if (media->kind == MEDIA_MULTIPART || (media->kind == MEDIA_FORM && !has_file))
            LIST_PUSH(arena, &operation->body, *media);
    if (!operation->body.count)
        LIST_PUSH(arena, &operation->body, media_of_type(arena, string_of(usual), form));
    LIST_EACH (OpenApiMedia, media, &operation->body)
        media->encodings = fields;
}

static void read_swagger_body(OperationBuilder *builder, DocumentPlace parameter) {
    OpenApiOperation *operation = builder->operation;
    const Schema *schema = builder_schema(builder, parameter, value_get(parameter.value, "schema"));
    operation->body = builder_swagger_content(builder, "consumes", "application/json", schema);
    operation->body_required = keyword_flag(value_get(parameter.value, "required"), false);
}

void builder_read_body(OperationBuilder *builder, const ParameterPlaces *swagger_parameters) {
    DocumentPlace body =
        builder_follow(builder, builder->place, value_get(builder->place.value, "requestBody"));
    if (body.value) {
        builder->operation->body = builder_content(builder, body);
        builder->operation->body_required = builder->operation->body.count &&
                                            keyword_flag(value_get(body.value, "required"), false);
        return;
    }
    LIST_EACH (const DocumentPlace, place, swagger_parameters) {
        if (value_is_text(value_get(place->value, "in"), "body")) {
            read_swagger_body(builder, *place);
            return;
        }
    }
    if (swagger_parameters->count)
        read_swagger_form(builder, swagger_parameters);
}
