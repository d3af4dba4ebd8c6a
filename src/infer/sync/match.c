#include "infer/sync/match.h"

#include <inttypes.h>

#include "data/json.h"
#include "infer/project/documents.h"
#include "infer/project/template_text.h"
#include "rpc/extensions.h"

typedef struct {
    Arena *arena;
    const Node *node; /* NULL for one that was just generated */
    const Layout *layout;
    const Value *earlier;
    Match *match;
    Map taken; /* the names of inputs */
} Matcher;

static const char *key_of(Arena *arena, const char *place, String name) {
    name = text_equal(place, "header") ? string_lower(arena, name) : name;
    return text_format(arena, "%s %s", place, string_printable(arena, name));
}

static const char *body_key(Arena *arena, const StringList *steps) {
    NameList names = {0};
    LIST_EACH (const String, step, steps)
        LIST_PUSH(arena, &names, string_printable(arena, *step));
    return text_format(arena, "body %s", names_join(arena, &names, "."));
}

StringList layout_steps(Arena *arena, const LayoutField *field) {
    StringList steps = {0};
    LIST_EACH (const LayoutStep, step, &field->steps)
        LIST_PUSH(arena, &steps, step->key);
    return steps;
}

static void read_template(Matcher *matcher) {
    static const char *const places[] = {
        [PLACE_QUERY] = "query", [PLACE_HEADER] = "header", [PLACE_FORM] = "body"};
    Arena *arena = matcher->arena;
    LIST_EACH (const LayoutField, field, &matcher->layout->fields) {
        StringList steps = layout_steps(arena, field);
        if (field->addressable && field->place != PLACE_PATH)
            map_put_text(arena, &matcher->match->written,
                         field->place == PLACE_BODY
                             ? body_key(arena, &steps)
                             : key_of(arena, places[field->place], field->name),
                         field);
    }
    LIST_EACH (const LayoutSlot, slot, &matcher->layout->slots)
        if (slot->place == PLACE_PATH)
            LIST_PUSH(arena, &matcher->match->path_inputs, slot->input);
    LIST_EACH (const Input, input, &matcher->node->inputs)
        map_put_text(arena, &matcher->taken, input->name, ARENA_NEW(arena, size_t));
}

NameList route_variables(Arena *arena, String path) {
    NameList names = {0};
    for (String name; string_cut(path, '{', &name, &path) && string_cut(path, '}', &name, &path);)
        LIST_PUSH(arena, &names, string_to_text(arena, name));
    return names;
}

/* A variable keeps its input by name; those that were renamed keep theirs in order. NULL for one
 * that is new. */
static const char *path_input(const Matcher *matcher, const char *variable) {
    Arena *arena = matcher->arena;
    const NameList *inputs = &matcher->match->path_inputs;
    NameList now = route_variables(arena, string_of(matcher->match->generated.operation->path));
    NameList before = route_variables(arena, value_as_string(value_get(matcher->earlier, "path")));
    if (!matcher->earlier || before.count != inputs->count)
        before = now.count == inputs->count ? now : *inputs;
    size_t renamed = 0;
    for (size_t i = 0; i < now.count && !text_equal(now.items[i], variable); i++)
        renamed += !names_contain(&before, now.items[i]);
    for (size_t i = 0; i < before.count; i++)
        if (names_contain(&before, variable)
                ? text_equal(before.items[i], variable)
                : !names_contain(&now, before.items[i]) && renamed-- == 0)
            return inputs->items[i];
    return NULL;
}

/* A layout cannot place a cookie, a field of XML or a styled object, so those go by name. */
static const char *namesake(const Matcher *matcher, const MatchedField *matched) {
    const Value *before = value_get(value_get(matcher->earlier, "fields"), matched->key);
    const char *name =
        before ? string_to_text(matcher->arena, value_as_string(value_get(before, "name")))
               : matched->field->input;
    bool is_used = false;
    LIST_EACH (const LayoutSlot, slot, &matcher->layout->slots) {
        if (!text_equal(slot->input, name))
            continue;
        if (!before && (slot->place == PLACE_PATH || (slot->field && slot->whole)))
            return NULL;
        is_used = true;
    }
    return is_used ? name : NULL;
}

static void add_field(Matcher *matcher, MatchedField matched) {
    Arena *arena = matcher->arena;
    RequestField *field = (RequestField *)matched.field;
    matched.is_sent = true;
    if (matcher->node) {
        const LayoutField *written = map_get_text(&matcher->match->written, matched.key);
        bool is_key = field->parameter && field->parameter->location == PARAMETER_IN_PATH;
        const char *own = is_key                      ? path_input(matcher, field->parameter->name)
                          : written && written->input ? written->input
                                                      : namesake(matcher, &matched);
        matched.is_sent = own || written;
        field->input =
            own ? own : document_name(arena, &matcher->taken, string_of(field->input), "2");
    }
    Value *input = value_copy_shallow(arena, matched.input);
    value_set(arena, input, STRING("name"), value_text(arena, field->input));
    matched.input = input;
    LIST_PUSH(arena, &matcher->match->fields, matched);
}

static const Envelope *envelope_of(const Matcher *matcher) {
    return envelope_of_entry(matcher->match->generated.operation->entry);
}

static void add_generated_fields(Matcher *matcher) {
    Arena *arena = matcher->arena;
    const GeneratedNode *generated = &matcher->match->generated;
    for (size_t i = 0; i < generated->tree->values.count; i++) {
        const RequestField *field = generated->tree->values.items[i];
        const OpenApiParameter *parameter = field->parameter;
        MatchedField matched = {.field = field,
                                .input = value_at(value_get(generated->node, "inputs"), i)};
        if (!parameter && envelope_of(matcher))
            LIST_PUSH(arena, &matched.steps, string_of(envelope_of(matcher)->fields_member));
        if (!parameter && field->depth > 0)
            LIST_PUSH(arena, &matched.steps, field->name);
        bool is_bracketed =
            parameter && field->parent && parameter->style == PARAMETER_STYLE_DEEP_OBJECT;
        String name = is_bracketed ? string_format(arena, "%s[%s]", parameter->name,
                                                   string_to_text(arena, field->name))
                                   : field->name;
        matched.key = parameter ? key_of(arena, parameter_location_name(parameter->location), name)
                                : body_key(arena, &matched.steps);
        add_field(matcher, matched);
    }
}

static void add_inner_fields(Matcher *matcher, const LayoutField *object) {
    Arena *arena = matcher->arena;
    const SchemaView *view = schema_view(matcher->match->generated.tree->media->schema);
    LIST_EACH (const LayoutStep, step, &object->steps)
        view = schema_view(step->is_element ? view->items : schema_of_member(view, step->key));
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        if (!schema_property_travels(property, SCHEMA_IN_REQUEST))
            continue;
        RequestField *field = ARENA_NEW(arena, RequestField);
        *field =
            (RequestField){.depth = object->steps.count + 1,
                           .name = property->name,
                           .schema = property->schema,
                           .required = schema_property_is_required(property, SCHEMA_IN_REQUEST),
                           .input = document_name(arena, &(Map){0}, property->name, "body")};
        InputDraft draft = {.field = field, .type = document_type(arena, field->schema, true)};
        MatchedField matched = {.field = field,
                                .input = document_input(arena, &draft),
                                .steps = layout_steps(arena, object)};
        LIST_PUSH(arena, &matched.steps, property->name);
        matched.key = body_key(arena, &matched.steps);
        add_field(matcher, matched);
    }
}

Match match_node(Arena *arena, const Node *node, const OpenApiOperation *operation,
                 const Value *earlier) {
    Match match = {.generated = generate_node(arena, operation, &(Error){.arena = arena})};
    Matcher matcher = {.arena = arena,
                       .node = node,
                       .layout = template_layout(arena, node->template, (OuterHeaders){0}),
                       .earlier = earlier,
                       .match = &match};
    read_template(&matcher);
    add_generated_fields(&matcher);
    LIST_EACH (const LayoutField, field, &matcher.layout->fields)
        if (match.generated.tree->media && field->kind == VALUE_OBJECT && field->addressable &&
            field->steps.count > (envelope_of(&matcher) != NULL))
            add_inner_fields(&matcher, field);
    const Layout *layout = matcher.layout;
    match.shows_body =
        layout->body_is_object || layout->body == BODY_FORM || layout->body == BODY_MULTIPART;
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        match.shows_body &= slot->place < PLACE_FORM || slot->field;
    match.request = open_request_template(arena, match.generated.tree);
    return match;
}

Match match_generated(Arena *arena, const GeneratedNode *generated) {
    Match match = {.generated = *generated, .request = value_get(generated->template, "request")};
    add_generated_fields(&(Matcher){.arena = arena, .match = &match});
    return match;
}

bool match_hides(const Match *match, String key) {
    String holder = string_slice(key, 0, string_find_last_byte(key, '.'));
    const LayoutField *written =
        holder.length < key.length ? map_get(&match->written, holder) : NULL;
    return written && written->kind != VALUE_OBJECT;
}

const Value *outline_digest(Arena *arena, const Value *value) {
    return value ? value_text(arena, text_format(arena, "%" PRIx64,
                                                 string_hash(json_encode(arena, value))))
                 : NULL;
}

/* Prose changes often, and changes no request. */
static const Value *without_prose(Arena *arena, const Value *declaration) {
    if (!value_is(declaration, VALUE_OBJECT))
        return declaration;
    Value *bare = value_copy_shallow(arena, declaration);
    value_set(arena, bare, STRING("description"), NULL);
    value_set(arena, bare, STRING("elementFields"), NULL);
    const Value *constraints = without_prose(arena, value_get(bare, "constraints"));
    value_set(arena, bare, STRING("constraints"),
              value_count(constraints) > 0 ? constraints : NULL);
    return bare;
}

Value *outline_of(Arena *arena, const Match *match) {
    const GeneratedNode *generated = &match->generated;
    const OpenApiEntry *entry = generated->operation->entry;
    Value *outline = value_object(arena), *request = value_object(arena);
    Value *fields = value_object(arena), *outputs = value_object(arena);
    VALUE_EACH_MEMBER (part, match->request)
        value_add_member(arena, request, part->key, outline_digest(arena, part->value));
    value_add(arena, request, "query",
              outline_digest(arena, entry_extension(entry, EXTENSION_GRAPHQL)));
    LIST_EACH (const MatchedField, matched, &match->fields)
        value_add(arena, fields, matched->key, without_prose(arena, matched->input));
    VALUE_EACH_ITEM (output, value_get(generated->node, "outputs"))
        value_add_member(arena, outputs, value_get(output, "name")->text,
                         without_prose(arena, output));
    value_add_text(arena, outline, "method", entry->method);
    value_add_text(arena, outline, "path", generated->operation->path);
    value_add_text(arena, outline, "media",
                   generated->tree->media ? generated->tree->media->type : NULL);
    value_add(arena, outline, "request", request);
    value_add(arena, outline, "fields", fields);
    value_add(arena, outline, "outputs", outputs);
    return outline;
}
