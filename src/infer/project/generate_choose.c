/* Decides which inputs an operation gets, and warns of what a template cannot express. */
#include "infer/project/generate_parts.h"
#include "model/http.h"
#include "openapi/codec.h"

typedef struct {
    Generator *generator;
    Map names;
} Chooser;

static void add_input(Chooser *chooser, String name, GeneratedInput input) {
    Generator *generator = chooser->generator;
    const char *place =
        input.parameter ? parameter_location_name(input.parameter->location) : "body";
    input.name = generate_name(generator->arena, &chooser->names, name, place);
    LIST_PUSH(generator->arena, &generator->inputs, input);
}

/* The member of that name in each example that has one. */
static const Value *member_examples(Arena *arena, const Value *own, const SchemaView *view,
                                    String name) {
    Value *members = value_array(arena);
    const Value *lists[] = {own, view->examples};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VALUE_EACH_ITEM (example, lists[i])
            if (value_lookup(example, name))
                value_push(arena, members, value_lookup(example, name));
    return members;
}

static GeneratedInput property_input(Arena *arena, const SchemaView *holder, const Value *examples,
                                     const SchemaProperty *property) {
    return (GeneratedInput){
        .member = property->name.bytes ? property->name : STRING(""),
        .schema = property->schema,
        .examples = member_examples(arena, examples, holder, property->name),
        .required = property->required,
    };
}

/* A template repeats a pair, or joins a list with commas; nothing else. */
static bool can_write_list(const OpenApiParameter *parameter) {
    switch (parameter->style) {
    case PARAMETER_STYLE_JSON:
        return parameter->location == PARAMETER_IN_HEADER;
    case PARAMETER_STYLE_SIMPLE:
        return true;
    case PARAMETER_STYLE_LABEL:
    case PARAMETER_STYLE_MATRIX:
        return !parameter->explode;
    case PARAMETER_STYLE_DEEP_OBJECT:
        return parameter->location != PARAMETER_IN_COOKIE;
    default:
        if (parameter->explode)
            return parameter->location != PARAMETER_IN_COOKIE;
        return parameter->style == PARAMETER_STYLE_FORM && parameter->location != PARAMETER_IN_FORM;
    }
}

static bool spreads_members(const OpenApiParameter *parameter, const SchemaView *view) {
    return parameter->location == PARAMETER_IN_QUERY && view->type == SCHEMA_OBJECT &&
           view->properties.count &&
           (parameter->style == PARAMETER_STYLE_DEEP_OBJECT ||
            (parameter->style == PARAMETER_STYLE_FORM && parameter->explode));
}

static void add_members(Chooser *chooser, const OpenApiParameter *parameter) {
    Arena *arena = chooser->generator->arena;
    const SchemaView *view = schema_view(parameter->schema);
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        bool is_shadowed =
            parameter->style == PARAMETER_STYLE_FORM &&
            openapi_parameter(chooser->generator->operation, PARAMETER_IN_QUERY, property->name);
        if (is_shadowed || !schema_property_travels(property, SCHEMA_IN_REQUEST))
            continue;
        GeneratedInput input = property_input(arena, view, parameter->examples, property);
        input.parameter = parameter;
        input.required &= parameter->required;
        input.is_text = schema_view(property->schema)->type == SCHEMA_OBJECT;
        if (input.is_text)
            generator_warn(chooser->generator,
                           "the query parameter %s holds the object %s; write its fields into the "
                           "template as the API expects them",
                           text_quote(arena, parameter->name), string_quote(arena, property->name));
        String name = property->name;
        if (parameter->style == PARAMETER_STYLE_DEEP_OBJECT)
            name = string_concat(arena, string_format(arena, "%s_", parameter->name), name);
        add_input(chooser, name, input);
    }
}

static void warn_of_style(const Generator *generator, const OpenApiParameter *parameter,
                          const char *consequence) {
    generator_warn(generator, "the %s parameter %s has the style %s%s; %s",
                   parameter_location_name(parameter->location),
                   text_quote(generator->arena, parameter->name),
                   parameter_style_name(parameter->style), parameter->explode ? ", exploded" : "",
                   consequence);
}

static void add_parameter(Chooser *chooser, const OpenApiParameter *parameter) {
    const Generator *generator = chooser->generator;
    String name = string_of(parameter->name);
    const SchemaView *view = schema_view(parameter->schema);
    if (parameter->location == PARAMETER_IN_HEADER && !http_is_token(name)) {
        generator_warn(generator, "the header %s is left out: HTTP does not allow that name",
                       string_quote(generator->arena, name));
        return;
    }
    if (spreads_members(parameter, view)) {
        if (parameter->style == PARAMETER_STYLE_DEEP_OBJECT)
            warn_of_style(generator, parameter, "each of its properties is an input");
        add_members(chooser, parameter);
        return;
    }
    bool is_json = parameter->style == PARAMETER_STYLE_JSON;
    bool is_text = view->type == SCHEMA_ARRAY ? !can_write_list(parameter)
                                              : view->type == SCHEMA_OBJECT && !is_json;
    if (is_text)
        warn_of_style(generator, parameter, "give its input as finished text");
    else if (!is_json && parameter->style != PARAMETER_STYLE_SIMPLE &&
             parameter->style != PARAMETER_STYLE_FORM)
        warn_of_style(generator, parameter, "check the template");
    add_input(chooser, name,
              (GeneratedInput){.parameter = parameter,
                               .schema = parameter->schema,
                               .examples = parameter->examples,
                               .required = parameter->required,
                               .is_text = is_text});
}

static void add_property(Chooser *chooser, GeneratedInput input) {
    const Generator *generator = chooser->generator;
    if (generator->media->kind != MEDIA_JSON) {
        if (!input.member.length || string_contains(input.member, STRING("{{"))) {
            generator_warn(generator, "the form field %s is left out: a template cannot name it",
                           string_quote(generator->arena, input.member));
            return;
        }
        OpenApiParameter field =
            openapi_form_field(generator->arena, generator->media, input.member);
        input.is_text = schema_view(input.schema)->type == SCHEMA_ARRAY && !can_write_list(&field);
        if (input.is_text)
            warn_of_style(generator, &field, "give its input as finished text");
    }
    add_input(chooser, input.member, input);
}

/* What the alternatives of a body say of one property that the body itself does not declare. */
typedef struct {
    GeneratedInput input;
    size_t required_by;
} BranchProperty;

static void add_branch_properties(Chooser *chooser, const SchemaView *body) {
    Arena *arena = chooser->generator->arena;
    Map found = {0};
    LIST_EACH (const Schema *, branch, &body->branches) {
        LIST_EACH (const SchemaProperty, property, &schema_view(*branch)->properties) {
            if (schema_property(body, property->name) ||
                !schema_property_travels(property, SCHEMA_IN_REQUEST))
                continue;
            BranchProperty *known = map_get(&found, property->name);
            if (!known) {
                known = ARENA_NEW(arena, BranchProperty);
                known->input = property_input(arena, body, NULL, property);
                map_put(arena, &found, property->name, known);
            }
            known->input.is_loose |= known->input.schema != property->schema;
            known->required_by += property->required;
        }
    }
    MAP_EACH (entry, &found) {
        BranchProperty *known = entry->value;
        known->input.required = known->required_by == body->branches.count;
        add_property(chooser, known->input);
    }
}

static bool has_fields(const SchemaView *body) {
    bool any = body->properties.count > 0;
    LIST_EACH (const Schema *, branch, &body->branches)
        any |= schema_view(*branch)->properties.count > 0;
    return any && body->type == SCHEMA_OBJECT;
}

static void add_whole_body(Chooser *chooser) {
    Generator *generator = chooser->generator;
    const OpenApiMedia *media = generator->media;
    bool is_text = media->kind != MEDIA_JSON;
    if (is_text)
        generator_warn(generator, "the body is %s; give the input `body` as finished text",
                       text_quote(generator->arena, media->type));
    add_input(chooser, STRING("body"),
              (GeneratedInput){.schema = media->schema,
                               .examples = media->examples,
                               .required = generator->operation->body_required,
                               .is_text = is_text});
}

static void add_body(Chooser *chooser) {
    Generator *generator = chooser->generator;
    const OpenApiMedia *media = generator->media;
    const SchemaView *view = schema_view(media->schema);
    if (media->kind == MEDIA_OTHER || !has_fields(view)) {
        if (view->closed && !view->branches.count && !generator->operation->body_required)
            generator->media = NULL;
        else
            add_whole_body(chooser);
        return;
    }
    if (media->kind == MEDIA_MULTIPART)
        generator_warn(generator, "the body is multipart; each part holds its input's text. To "
                                  "upload a file, write `file` for `content` in the template");
    if (view->branches.count)
        generator_warn(generator, "the body has alternatives (oneOf or anyOf); the inputs are the "
                                  "properties of them all");
    LIST_EACH (const SchemaProperty, property, &view->properties)
        if (schema_property_travels(property, SCHEMA_IN_REQUEST))
            add_property(chooser,
                         property_input(generator->arena, view, media->examples, property));
    add_branch_properties(chooser, view);
}

void generate_choose_inputs(Generator *generator) {
    Chooser chooser = {generator};
    LIST_EACH (const OpenApiParameter, parameter, &generator->operation->parameters)
        add_parameter(&chooser, parameter);
    if (generator->media)
        add_body(&chooser);
}
