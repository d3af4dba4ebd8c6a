/* Gives the inputs of a generated node their names, types and defaults. */
#include "data/json.h"
#include "infer/project/generate_parts.h"
#include "infer/project/template_parts.h"
#include "openapi/sample.h"

typedef struct {
    Arena *arena;
    const Operation *operation;
    Error *error;
} Generator;

static void warn(const Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);

static void warn(const Generator *generator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_warn(generator->error, NO_LOCATION, "%s: %s", generator->operation->name,
               text_format_list(generator->arena, format, arguments));
    va_end(arguments);
}

/* How the field is written, if it is a parameter or a field of a form. */
static bool styling_of(const Generator *generator, const RequestField *field,
                       OpenApiParameter *styling) {
    const OpenApiMedia *media = generator->operation->media;
    if (!field->parameter && (field->depth == 0 || media->kind == MEDIA_JSON))
        return false;
    *styling = field->parameter ? *field->parameter
                                : openapi_form_field(generator->arena, media, field->name);
    return true;
}

static bool is_finished_body(const Generator *generator, const RequestField *field) {
    return field->depth == 0 &&
           (generator->operation->media->kind != MEDIA_JSON || field->upload.file);
}

/* Such a list is declared a `string`, which a plan may give as a list too. */
static bool may_be_finished_list(const Generator *generator, const RequestField *field) {
    OpenApiParameter styling;
    return input_type(field, NULL) == SCHEMA_ARRAY && styling_of(generator, field, &styling) &&
           !style_has_plain_list(&styling);
}

static void warn_of_style(const Generator *generator, const RequestField *field) {
    OpenApiParameter styling;
    if (!styling_of(generator, field, &styling))
        return;
    bool is_usual = !field->parameter || styling.style == PARAMETER_STYLE_SIMPLE ||
                    styling.style == PARAMETER_STYLE_FORM || styling.style == PARAMETER_STYLE_JSON;
    bool is_list = may_be_finished_list(generator, field);
    if (is_list || !is_usual)
        warn(generator, "the %s parameter %s has the style %s%s; %s",
             parameter_location_name(styling.location), text_quote(generator->arena, styling.name),
             parameter_style_name(styling.style), styling.explode ? ", exploded" : "",
             is_list                       ? "give its input as a list, or as finished text"
             : field->kind == FIELD_OBJECT ? "each of its properties is an input"
                                           : "check the template");
}

static void warn_of_body(const Generator *generator, const RequestField *body) {
    const OpenApiMedia *media = generator->operation->media;
    const SchemaView *view = schema_view(body->schema);
    if (body->kind == FIELD_VALUE) {
        if (is_finished_body(generator, body))
            warn(generator, "the body is %s; give the input `body` as finished text",
                 text_quote(generator->arena, media->type));
        return;
    }
    if (media->kind == MEDIA_MULTIPART)
        warn(generator, "the body is multipart; each part holds its input's text. To upload a file "
                        "of your own, write `file` for `content` in the template");
    if (view->branches.count > 0)
        warn(generator, "the body has alternatives (oneOf or anyOf); the inputs are the properties "
                        "of them all");
    LIST_EACH (const SchemaProperty, property, &view->properties)
        if (media->kind != MEDIA_JSON &&
            (property->name.length == 0 || string_contains(property->name, STRING("{{"))))
            warn(generator, "the form field %s is left out: a template cannot name it",
                 string_quote(generator->arena, property->name));
    LIST_EACH (const RequestField *const, child, &body->children)
        warn_of_style(generator, *child);
}

/* Whether the value, as a default, has the shape of its type and is sent as it is written. */
static bool has_declared_shape(const Value *value, const SchemaView *view) {
    if (view->type == SCHEMA_OBJECT || view->type == SCHEMA_ARRAY) {
        VALUE_EACH_ITEM (item, value)
            if (!has_declared_shape(item, schema_view(view->items)))
                return false;
        return schema_type_of(value) == view->type;
    }
    bool is_quoted = view->type == SCHEMA_STRING || view->type == SCHEMA_ANY_TYPE;
    return is_quoted ? value->kind == VALUE_STRING
                     : value->kind == VALUE_NUMBER || value->kind == VALUE_BOOLEAN;
}

/* NULL if the value does not fit, or holds what would be read as an expression. */
static const Value *usable(Arena *arena, const RequestField *field, const Value *value) {
    bool fits = !value_is_unset(value) && has_declared_shape(value, schema_view(field->schema)) &&
                schema_accepts(arena, field->schema, value, SCHEMA_IN_REQUEST);
    return fits && !string_contains(json_encode(arena, value), STRING("{{")) ? value : NULL;
}

/* A default is sent unasked. So an example becomes one only where a value is needed, and never if
 * it could name a real host or the resource that a write would change. */
static bool may_stand_in(const Operation *operation, const RequestField *field,
                         const Value *example) {
    bool names_target = field->parameter && field->parameter->location == PARAMETER_IN_PATH &&
                        !operation_has_method(operation, "GET") &&
                        !operation_has_method(operation, "HEAD");
    return field->required && !names_target && sample_is_harmless(example);
}

static const Value *declare(const Generator *generator, const RequestField *field) {
    Arena *arena = generator->arena;
    const Operation *operation = generator->operation;
    const SchemaView *view = schema_view(field->schema);
    bool is_finished = is_finished_body(generator, field),
         is_exact = !is_finished && !field->is_loose;
    const Value *usual = is_exact ? usable(arena, field, view->default_value) : NULL,
                *example = NULL;
    VALUE_EACH_ITEM (written, is_exact ? field->examples : NULL)
        example = example ? example : usable(arena, field, written);
    /* What a PATCH leaves out stays as it is, so sending the default would overwrite it. */
    bool stays_unset =
        !field->required && !field->parameter && operation_has_method(operation, "PATCH");
    const Value *literal = stays_unset ? NULL : usual;
    if (!literal && example && may_stand_in(operation, field, example))
        literal = example;

    Buffer description = {.arena = arena};
    if (field->parameter && !field->parent)
        buffer_add_text(&description, document_prose(arena, field->parameter->description));
    document_add_note(&description, "Default:", literal ? NULL : usual);
    document_add_note(&description, "Example:", value_equal(example, literal) ? NULL : example);
    if (is_exact && view->type == SCHEMA_STRING && view->patterns.count > 0 &&
        view->patterns.items->regex && !document_takes_pattern(view->patterns.items))
        warn(generator, "the pattern of %s is left out: a graph's patterns are RE2",
             text_quote(arena, field->input));
    const char *type = is_finished || may_be_finished_list(generator, field) ? "string"
                       : input_type(field, NULL) == SCHEMA_OBJECT
                           ? "object"
                           : document_type(arena, field->schema, !field->is_loose);
    return document_input(arena, &(InputDraft){.field = field,
                                               .type = type,
                                               .description = buffer_text(&description),
                                               .literal = literal,
                                               .is_unconstrained = !is_exact});
}

static void name_input(Arena *arena, Map *taken, RequestField *field) {
    const OpenApiParameter *parameter = field->parameter;
    String name = field->name;
    if (parameter && field->parent && parameter->style == PARAMETER_STYLE_DEEP_OBJECT)
        name = string_concat(arena, string_format(arena, "%s_", parameter->name), name);
    field->input = document_name(arena, taken, name,
                                 parameter ? parameter_location_name(parameter->location) : "body");
}

const Value *generate_inputs(Arena *arena, const Operation *operation, Error *error) {
    Generator generator = {.arena = arena, .operation = operation, .error = error};
    LIST_EACH (const OpenApiParameter, parameter, &operation->declared->parameters)
        if (parameter->location == PARAMETER_IN_HEADER &&
            !http_is_token(string_of(parameter->name)))
            warn(&generator, "the header %s is left out: HTTP does not allow that name",
                 text_quote(arena, parameter->name));
    LIST_EACH (const RequestField *const, root, &operation->roots)
        ((*root)->parameter ? warn_of_style : warn_of_body)(&generator, *root);
    Value *inputs = value_array(arena);
    Map taken = {0};
    LIST_EACH (const RequestField *const, field, &operation->values) {
        name_input(arena, &taken, (RequestField *)*field);
        value_push(arena, inputs, declare(&generator, *field));
    }
    return inputs;
}
