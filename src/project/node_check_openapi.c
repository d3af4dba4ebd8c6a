#include "project/node_check_openapi.h"

#include "lang/layout.h"

/* Schemas form a graph with far more paths than nodes. A search that runs out finds no fault. */
enum { SEARCH_BUDGET = 5000 };

typedef struct {
    Arena *arena;
    const Node *node;
    const OpenApiOperation *operation;
    const Layout *layout;      /* empty without a template */
    const OpenApiMedia *media; /* of the request's body, or NULL */
    Error *error;
} Check;

/* Whether a property of this name is declared at any depth, in any branch. */
static bool declares_anywhere(Arena *arena, const Schema *root, String name) {
    Map seen = {0};
    Schemas pending = {0};
    LIST_PUSH(arena, &pending, root);
    for (size_t i = 0; i < pending.count && seen.count < SEARCH_BUDGET; i++) {
        if (!pending.items[i] || !map_put_pointer(arena, &seen, pending.items[i], root))
            continue;
        const SchemaView *view = schema_view(pending.items[i]);
        if (schema_property(view, name))
            return true;
        LIST_EACH (const SchemaProperty, property, &view->properties)
            LIST_PUSH(arena, &pending, property->schema);
        LIST_EACH (const Schema *, branch, &view->branches)
            LIST_PUSH(arena, &pending, *branch);
        LIST_PUSH(arena, &pending, view->items);
    }
    return seen.count >= SEARCH_BUDGET;
}

/* It declares no properties, or says outright that there are others. */
static bool is_free_form(const SchemaView *view) {
    if (view->type != SCHEMA_OBJECT || view->closed)
        return false;
    LIST_EACH (const Schema *, part, &view->parts)
        if (value_is_true(value_get(schema_source(*part), "additionalProperties")))
            return true;
    return !view->properties.count && !view->branches.count;
}

static bool may_hold(const Schema *schema, const JsonPathSegment *segments, size_t count,
                     int *budget) {
    const SchemaView *view = schema_view(schema);
    if (count == 0 || view->type == SCHEMA_ANY_TYPE || --*budget < 0)
        return true;
    LIST_EACH (const Schema *, branch, &view->branches)
        if (may_hold(*branch, segments, count, budget))
            return true;
    if (segments->kind != SEGMENT_KEY || (segments->is_index && view->type == SCHEMA_ARRAY))
        return view->type == SCHEMA_ARRAY && may_hold(view->items, segments + 1, count - 1, budget);
    const Schema *member = schema_of_member(view, segments->key);
    return member ? may_hold(member, segments + 1, count - 1, budget) : is_free_form(view);
}

static bool holds_path(const Schema *schema, const JsonPathOutline *path) {
    int budget = SEARCH_BUDGET;
    return may_hold(schema, path->segments.items, path->segments.count, &budget);
}

/* The `a` of a[b][c]. */
static String before_brackets(String name) {
    return string_slice(name, 0, string_find_byte(name, '[', 1));
}

static bool is_credential(const OpenApiOperation *operation, String name) {
    LIST_EACH (const OpenApiRequirement, requirement, &operation->security)
        LIST_EACH (const OpenApiScheme, scheme, requirement)
            if (scheme->parameter && string_is_fold(name, scheme->parameter))
                return true;
    return false;
}

/* The members of an exploded object stand in the query under their own names. */
static bool is_written_as(const OpenApiParameter *parameter, String name) {
    const SchemaView *view = schema_view(parameter->schema);
    if (parameter->location == PARAMETER_IN_HEADER)
        return string_is_fold(name, parameter->name);
    return string_is(name, parameter->name) || string_is(before_brackets(name), parameter->name) ||
           (view->type == SCHEMA_OBJECT && parameter->style == PARAMETER_STYLE_FORM &&
            parameter->explode && (!view->properties.count || schema_property(view, name)));
}

static bool body_has_field(const Check *check, const LayoutField *field) {
    JsonPathOutline path = {0};
    String leaf = field->name;
    if (field->place == PLACE_FORM)
        LIST_PUSH(check->arena, &path.segments,
                  (JsonPathSegment){SEGMENT_KEY, before_brackets(field->name)});
    LIST_EACH (const LayoutStep, step, &field->steps) {
        LIST_PUSH(check->arena, &path.segments,
                  (JsonPathSegment){step->is_element ? SEGMENT_ELEMENT : SEGMENT_KEY, step->key});
        leaf = step->is_element ? leaf : step->key;
    }
    return holds_path(check->media->schema, &path) ||
           declares_anywhere(check->arena, check->media->schema, leaf);
}

static bool operation_has_slot(const Check *check, const LayoutSlot *slot) {
    const LayoutField *field = slot->field;
    bool is_named = field && (field->addressable || field->is_element);
    if (slot->place == PLACE_PATH)
        return strchr(check->operation->path, '{') != NULL;
    /* A whole body says nothing of its fields, and a spec may well have forgotten it. */
    if (slot->place == PLACE_BODY && slot->bare && !field && !check->layout->body_is_object)
        return true;
    if (slot->place != PLACE_QUERY)
        return check->media && (!is_named || body_has_field(check, field));
    if (!is_named || is_credential(check->operation, field->name))
        return true;
    LIST_EACH (const OpenApiParameter, parameter, &check->operation->parameters)
        if (parameter->location == PARAMETER_IN_QUERY && is_written_as(parameter, field->name))
            return true;
    return false;
}

static bool operation_has_name(const Check *check, String name) {
    LIST_EACH (const OpenApiParameter, parameter, &check->operation->parameters)
        if (is_written_as(parameter, name))
            return true;
    return check->media && declares_anywhere(check->arena, check->media->schema, name);
}

static void suggest_field(const Check *check, String written) {
    NameList names = {0};
    LIST_EACH (const OpenApiParameter, parameter, &check->operation->parameters)
        LIST_PUSH(check->arena, &names, parameter->name);
    const SchemaView *body = schema_view(check->media ? check->media->schema : NULL);
    LIST_EACH (const SchemaProperty, property, &body->properties)
        LIST_PUSH(check->arena, &names, string_to_text(check->arena, property->name));
    const char *nearest = names_nearest(&names, written);
    if (nearest && !string_is(written, nearest))
        error_hint(check->error, "did you mean %s?", text_quote(check->arena, nearest));
}

/* An input counts as the field that the template puts it in, and else by its own name. */
static void check_input(const Check *check, const Input *input) {
    const LayoutSlot *stray = NULL;
    bool is_used = names_contain(&check->layout->conditions, input->name);
    LIST_EACH (const LayoutSlot, slot, &check->layout->slots) {
        if (!text_equal(slot->input, input->name))
            continue;
        is_used = true;
        if (slot->place == PLACE_HEADER)
            continue;
        if (operation_has_slot(check, slot))
            return;
        stray = slot;
    }
    String name = string_of(input->name);
    if (!stray && (is_used || operation_has_name(check, name)))
        return;
    String sent_as =
        stray && stray->field && stray->place != PLACE_PATH ? stray->field->name : name;
    if (stray && operation_has_name(check, before_brackets(sent_as))) {
        error_note(check->error, input->location, "%s takes %s in another part of the request",
                   check->operation->entry->name, string_quote(check->arena, sent_as));
        return;
    }
    error_warn(check->error, input->location,
               "the input %s%s is not a parameter or body property of %s",
               string_quote(check->arena, name),
               string_equal(sent_as, name) ? ""
                                           : text_format(check->arena, ", sent as %s,",
                                                         string_quote(check->arena, sent_as)),
               check->operation->entry->name);
    suggest_field(check, sent_as);
}

static bool is_supplied(const LayoutField *field) {
    return !field->in_block || field->has_placeholder || field->input ||
           field->kind == VALUE_ARRAY || field->kind == VALUE_OBJECT;
}

static bool template_sends_cookie(const Check *check, const char *name) {
    VALUE_EACH_MEMBER (header, check->node->template ? check->node->template->headers : NULL)
        if (string_is_fold(header->key, "Cookie"))
            return string_contains(value_spelling(header->value),
                                   string_format(check->arena, "%s=", name));
    return false;
}

static bool supplies_parameter(const Check *check, const OpenApiParameter *parameter) {
    if (node_input(check->node, parameter->name) ||
        is_credential(check->operation, string_of(parameter->name)))
        return true;
    if (parameter->location == PARAMETER_IN_PATH)
        return check->node->template != NULL;
    if (parameter->location == PARAMETER_IN_COOKIE)
        return template_sends_cookie(check, parameter->name);
    Place place = parameter->location == PARAMETER_IN_QUERY ? PLACE_QUERY : PLACE_HEADER;
    LIST_EACH (const LayoutField, field, &check->layout->fields)
        if (field->place == place && is_supplied(field) &&
            (!field->addressable || is_written_as(parameter, field->name)))
            return true;
    return false;
}

static bool supplies_property(const Check *check, String name) {
    if (node_input(check->node, string_to_text(check->arena, name)))
        return true;
    LIST_EACH (const LayoutField, field, &check->layout->fields) {
        bool matches =
            field->place == PLACE_FORM
                ? string_equal(field->name, name) ||
                      string_equal(before_brackets(field->name), name)
                : field->steps.count == 1 && string_equal(field->steps.items[0].key, name);
        if (matches && is_supplied(field))
            return true;
    }
    return false;
}

/* False if inputs supply the whole body or its keys, or an optional body is left out. */
static bool body_fields_are_known(const Check *check) {
    const Layout *layout = check->layout;
    if (!check->media || check->media->kind == MEDIA_NOTATION ||
        check->media->kind == MEDIA_OTHER || layout->body == BODY_TEXT)
        return false;
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (slot->place >= PLACE_FORM && !slot->field)
            return false;
    if (layout->body == BODY_NONE)
        return check->operation->body_required;
    return layout->body != BODY_JSON || layout->body_is_object;
}

static void warn_of_missing(const Check *check, const char *kind, String name) {
    error_warn(check->error, check->node->oas->location,
               "%s requires the %s %s, which no input supplies and the template does not write",
               check->operation->entry->name, kind, string_quote(check->arena, name));
}

static void check_required(const Check *check) {
    LIST_EACH (const OpenApiParameter, parameter, &check->operation->parameters)
        if (parameter->required && !supplies_parameter(check, parameter))
            warn_of_missing(check,
                            text_format(check->arena, "%s parameter",
                                        parameter_location_name(parameter->location)),
                            string_of(parameter->name));
    if (!body_fields_are_known(check))
        return;
    LIST_EACH (const SchemaProperty, property, &schema_view(check->media->schema)->properties)
        if (schema_property_is_required(property, SCHEMA_IN_REQUEST) &&
            !supplies_property(check, property->name))
            warn_of_missing(check, "body property", property->name);
}

/* The first 2xx schema that says what the body holds. */
static const Schema *response_schema(const OpenApiOperation *operation) {
    LIST_EACH (const OpenApiResponse, response, &operation->responses) {
        const OpenApiMedia *media = openapi_preferred_media(&response->content);
        if (response->low / 100 != 2 || !media || media->kind != MEDIA_JSON)
            continue;
        const SchemaView *view = schema_view(media->schema);
        if (view->properties.count || view->branches.count || view->type == SCHEMA_ARRAY)
            return media->schema;
    }
    return NULL;
}

static bool is_composed(const SchemaView *view) {
    LIST_EACH (const Schema *, part, &view->parts)
        if (value_get(schema_source(*part), "allOf"))
            return true;
    return view->branches.count > 0;
}

/* The format holds a path only against plain `properties`. It lets pass whatever is read from a
 * list, or from under `allOf`, `oneOf` or `anyOf`. */
static bool format_checks_path(const Schema *schema, const JsonPathOutline *path) {
    const SchemaView *view = schema_view(schema);
    if (view->type == SCHEMA_ARRAY)
        return false;
    LIST_EACH (const JsonPathSegment, segment, &path->segments) {
        if (is_composed(view))
            return false;
        view = schema_view(view->type == SCHEMA_ARRAY ? view->items
                                                      : schema_of_member(view, segment->key));
    }
    return true;
}

static void check_output(const Check *check, const Schema *schema, const Output *output) {
    const Template *template = check->node->template;
    const ExtractRule *rule = template ? template_rule(template, output->name) : NULL;
    const char *name = text_quote(check->arena, output->name);
    const char *operation = check->operation->entry->name;
    if (rule && rule->compiled_path) {
        JsonPathOutline path = json_path_outline(check->arena, rule->compiled_path);
        if (holds_path(schema, &path))
            return;
        const char *message = text_format(
            check->arena, "the output %s is read from %s, which is not in the response of %s", name,
            string_quote(check->arena, value_spelling(rule->path)), operation);
        (format_checks_path(schema, &path) ? error_warn : error_note)(
            check->error, rule->path->location, "%s", message);
    } else if (!rule && !output->from_input && !(template && template->transform) &&
               schema_view(schema)->type != SCHEMA_ARRAY &&
               !declares_anywhere(check->arena, schema, string_of(output->name))) {
        (is_composed(schema_view(schema)) ? error_note : error_warn)(
            check->error, output->location, "the output %s is not in the response of %s", name,
            operation);
    }
}

/* The declared body of the kind that the template sends, else the usual one. */
static const OpenApiMedia *request_media(const OpenApiOperation *operation, BodyKind body) {
    LIST_EACH (const OpenApiMedia, media, &operation->body)
        if ((body == BODY_FORM && media->kind == MEDIA_FORM) ||
            (body == BODY_MULTIPART && media->kind == MEDIA_MULTIPART))
            return media;
    return openapi_preferred_media(&operation->body);
}

void node_check_openapi(const Node *node, Error *error) {
    const OpenApiOperation *operation = node_operation(node);
    if (!operation || operation->defect)
        return;
    size_t first = error->problems.count;
    Arena *arena = arena_create();
    const Layout *layout = node->template
                               ? template_layout(arena, node->template, (OuterHeaders){0})
                               : ARENA_NEW(arena, Layout);
    Check check = {arena, node, operation, layout, request_media(operation, layout->body), error};
    LIST_EACH (const Input, input, &node->inputs)
        check_input(&check, input);
    check_required(&check);
    const Schema *schema = response_schema(operation);
    for (size_t i = 0; schema && i < node->outputs.count; i++)
        check_output(&check, schema, &node->outputs.items[i]);
    error_wrap(error, first, node->location, "node %s", text_quote(arena, node->name));
    arena_destroy(arena);
}
