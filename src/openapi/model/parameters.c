/* Reads parameters, in the notation of either Swagger 2.0 or OpenAPI 3. */
#include "openapi/codec.h"
#include "openapi/model/state.h"
#include "openapi/schema/shapes.h"

static ParameterStyle default_style(ParameterLocation location) {
    return location == PARAMETER_IN_PATH || location == PARAMETER_IN_HEADER ? PARAMETER_STYLE_SIMPLE
                                                                            : PARAMETER_STYLE_FORM;
}

void parameter_read_style(OpenApiParameter *parameter, const Value *written) {
    parameter->style = default_style(parameter->location);
    for (size_t i = 0; i < PARAMETER_STYLE_JSON; i++)
        if (value_is_text(value_get(written, "style"), parameter_style_name((ParameterStyle)i)))
            parameter->style = (ParameterStyle)i;
    parameter->explode =
        keyword_flag(value_get(written, "explode"), parameter->style == PARAMETER_STYLE_FORM);
}

static void read_collection_format(OpenApiParameter *parameter, const Value *format) {
    parameter->style = value_is_text(format, "ssv")     ? PARAMETER_STYLE_SPACE_DELIMITED
                       : value_is_text(format, "tsv")   ? PARAMETER_STYLE_TAB_DELIMITED
                       : value_is_text(format, "pipes") ? PARAMETER_STYLE_PIPE_DELIMITED
                                                        : default_style(parameter->location);
    parameter->explode = value_is_text(format, "multi");
}

static void read_schema(OperationBuilder *builder, DocumentPlace place,
                        OpenApiParameter *parameter) {
    parameter->schema = builder_schema(builder, place, value_get(place.value, "schema"));
    if (parameter->schema)
        return;
    OpenApiContent content = builder_content(builder, place);
    if (content.count && content.items[0].kind == MEDIA_JSON) {
        parameter->schema = content.items[0].schema;
        parameter->style = PARAMETER_STYLE_JSON;
    } else if (value_get(place.value, "type")) {
        /* Swagger 2.0 writes the schema's keywords on the parameter. */
        parameter->schema = schema_store_compile(builder->store, place);
    }
}

OpenApiParameter builder_parameter(OperationBuilder *builder, DocumentPlace place, String name,
                                   ParameterLocation location) {
    const Value *written = place.value;
    OpenApiParameter parameter = {
        .name = string_to_text(builder->arena, name),
        .location = location,
        .required =
            location == PARAMETER_IN_PATH || keyword_flag(value_get(written, "required"), false),
        .deprecated = keyword_flag(value_get(written, "deprecated"), false),
        .allow_empty = keyword_flag(value_get(written, "allowEmptyValue"), false),
        .examples = builder_examples(builder, place),
        .description = value_as_string(value_get(written, "description")),
    };
    if (builder->is_swagger)
        read_collection_format(&parameter, value_get(written, "collectionFormat"));
    else
        parameter_read_style(&parameter, written);
    read_schema(builder, place, &parameter);
    return parameter;
}

/* The names in the braces of the path, in order. */
static NameList path_variables(Arena *arena, const char *path) {
    NameList names = {0};
    String rest = string_of(path);
    for (String literal, name;
         string_cut(rest, '{', &literal, &rest) && string_cut(rest, '}', &name, &rest);)
        names_add_unique(arena, &names, string_to_text(arena, name));
    return names;
}

static bool is_reserved_header(String name) {
    return string_is_fold(name, "Accept") || string_is_fold(name, "Content-Type") ||
           string_is_fold(name, "Authorization") || string_is_fold(name, "Content-Length");
}

/* OpenAPI 3.2 can describe the whole query as one form. */
static void add_query_form(OperationBuilder *builder, DocumentPlace place) {
    OpenApiContent content = builder_content(builder, place);
    if (!content.count || content.items[0].kind != MEDIA_FORM)
        return;
    LIST_EACH (const SchemaProperty, field, &schema_view(content.items[0].schema)->properties) {
        OpenApiParameter parameter = openapi_form_field(builder->arena, content.items, field->name);
        parameter.location = PARAMETER_IN_QUERY;
        LIST_PUSH(builder->arena, &builder->operation->parameters, parameter);
    }
}

/* Specs say to ignore this parameter, but a server that has it means it. */
static void note_accept(OperationBuilder *builder, const OpenApiParameter *parameter) {
    const SchemaView *view = schema_view(parameter->schema);
    const Value *offers[] = {view->default_value, value_at(view->enumeration, 0),
                             value_at(parameter->examples, 0), value_at(view->examples, 0)};
    builder->operation->accept = "";
    for (size_t i = COUNT_OF(offers); i-- > 0;)
        if (string_contains(value_as_string(offers[i]), STRING("/")))
            builder->operation->accept = string_to_text(builder->arena, offers[i]->text);
}

static void add_parameter(OperationBuilder *builder, DocumentPlace place,
                          const NameList *variables) {
    String name = value_spelling(value_get(place.value, "name"));
    const Value *in = value_get(place.value, "in");
    size_t location = 0;
    while (
        location < PARAMETER_IN_FORM &&
        !string_is_fold(value_as_string(in), parameter_location_name((ParameterLocation)location)))
        location++;
    if (location == PARAMETER_IN_FORM || !name.length) {
        builder_fail(builder, place.value,
                     "a parameter needs a \"name\" and an \"in\" of path, query, header or cookie");
        return;
    }
    if (location == PARAMETER_IN_PATH)
        name = path_variable_name(builder->arena, name);
    OpenApiParameter parameter =
        builder_parameter(builder, place, name, (ParameterLocation)location);
    if (location == PARAMETER_IN_PATH)
        builder_read_segments(builder, &parameter, place.value);
    if (location == PARAMETER_IN_HEADER && string_is_fold(name, "Accept"))
        note_accept(builder, &parameter);
    if ((location == PARAMETER_IN_HEADER && is_reserved_header(name)) ||
        (location == PARAMETER_IN_PATH && !names_contain(variables, parameter.name)))
        return;
    LIST_PUSH(builder->arena, &builder->operation->parameters, parameter);
}

/* By location and name, so that the operation's own replace the path item's. */
static void collect(OperationBuilder *builder, DocumentPlace holder, Map *places) {
    Arena *arena = builder->arena;
    DocumentPlace list = builder_follow(builder, holder, value_get(holder.value, "parameters"));
    if (!value_is_empty(list.value) && list.value->kind != VALUE_ARRAY)
        builder_fail(builder, list.value, "\"parameters\" must be a list");
    VALUE_EACH_ITEM (item, list.value) {
        DocumentPlace place = builder_follow(builder, list, item);
        if (!place.value)
            continue;
        String in = value_as_string(value_get(place.value, "in"));
        String name = value_spelling(value_get(place.value, "name"));
        if (string_is(in, "header"))
            name = string_lower(arena, name);
        map_put(arena, places, string_is(in, "body") ? in : string_concat(arena, in, name),
                arena_duplicate(arena, &place, sizeof place));
    }
}

ParameterPlaces builder_read_parameters(OperationBuilder *builder) {
    OpenApiOperation *operation = builder->operation;
    NameList variables = path_variables(builder->arena, operation->path);
    Map places = {0};
    collect(builder, builder->path_item, &places);
    collect(builder, builder->place, &places);

    ParameterPlaces of_body = {0};
    MAP_EACH (entry, &places) {
        const DocumentPlace *place = entry->value;
        const Value *in = value_get(place->value, "in");
        if (value_is_text(in, "body") || value_is_text(in, "formData"))
            LIST_PUSH(builder->arena, &of_body, *place);
        else if (value_is_text(in, "querystring"))
            add_query_form(builder, *place);
        else
            add_parameter(builder, *place, &variables);
    }
    LIST_EACH (const char *, name, &variables) {
        if (openapi_parameter(operation, PARAMETER_IN_PATH, string_of(*name)))
            continue;
        OpenApiParameter implied = {.name = *name, .location = PARAMETER_IN_PATH, .required = true};
        builder_read_segments(builder, &implied, NULL);
        LIST_PUSH(builder->arena, &operation->parameters, implied);
    }
    return of_body;
}
