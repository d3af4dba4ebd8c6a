#include "infer/project/blueprint.h"

#include "data/json_path.h"
#include "infer/project/documents.h"
#include "infer/project/template_text.h"

typedef struct {
    const char *name;
    Locator locator;
    const char *type;
} DraftOutput;

typedef struct {
    const Call *call;
    LIST(DraftOutput) outputs;
    const Call *undo; /* or NULL */
} DraftNode;

const char *call_node_name(Arena *arena, const Call *call) {
    return text_format(arena, "%s%s", call->operation->name, call->is_variant ? "WithFlags" : "");
}

const char *call_step_id(Arena *arena, const Call *call) {
    return text_format(arena, "%s%s", call_node_name(arena, call), call->is_twin ? "_2" : "");
}

bool call_has_step_id(const Call *call, const char *id) {
    if (!string_starts_with(string_of(id), string_of(call->operation->name)))
        return false;
    Arena *scratch = arena_create();
    bool has_it = text_equal(call_step_id(scratch, call), id);
    arena_destroy(scratch);
    return has_it;
}

static const char *output_for(Blueprint *blueprint, const Fill *fill, bool by_own_name);

static DraftNode *node_for(Blueprint *blueprint, const Call *call) {
    DraftNode *node = map_get_pointer(&blueprint->nodes, call->origin);
    if (node)
        return node;
    node = ARENA_NEW(blueprint->arena, DraftNode);
    node->call = call->origin;
    LIST_EACH (const Fill, fill, &node->call->fills)
        if (fill->source)
            output_for(blueprint, fill, false);
    map_put_pointer(blueprint->arena, &blueprint->nodes, call->origin, node);
    return node;
}

static const DraftOutput *find_output(const DraftNode *node, const char *name) {
    LIST_EACH (const DraftOutput, output, &node->outputs)
        if (text_equal(output->name, name))
            return output;
    return NULL;
}

static const char *add_output(Arena *arena, DraftNode *node, DraftOutput wanted, bool by_own_name) {
    const char *name = wanted.name;
    LIST_EACH (const DraftOutput, output, &node->outputs)
        if (locator_equal(output->locator, wanted.locator) &&
            (!by_own_name || text_equal(output->name, name)))
            return output->name;
    for (size_t n = 2; find_output(node, wanted.name); n++)
        wanted.name = text_format(arena, "%s%zu", name, n);
    LIST_PUSH(arena, &node->outputs, wanted);
    return wanted.name;
}

/* The output by which a listing's maker tells how to know its entry. */
static const char *mark_for(Blueprint *blueprint, const Fill *fill) {
    DraftOutput mark = {fill->locator.mark, {LOCATOR_SENT, fill->locator.input}, "string"};
    return add_output(blueprint->arena, node_for(blueprint, fill->source->after.items[0]), mark,
                      false);
}

/* The output of the fill's source that holds its value, added if need be. */
static const char *output_for(Blueprint *blueprint, const Fill *fill, bool by_own_name) {
    DraftOutput output = {fill->field->input, fill->locator,
                          fill->value->kind == VALUE_NUMBER ? "integer" : "string"};
    if (fill->locator.kind == LOCATOR_ENTRY) {
        mark_for(blueprint, fill);
        output = (DraftOutput){"entries", {LOCATOR_BODY, fill->locator.text}, "object[]"};
    }
    return add_output(blueprint->arena, node_for(blueprint, fill->source), output, by_own_name);
}

void blueprint_pair(Blueprint *blueprint, const Call *maker, const Call *undo) {
    LIST_EACH (const Fill, fill, &undo->fills)
        output_for(blueprint, fill, true);
    node_for(blueprint, maker)->undo = undo;
}

static const Value *reference(Arena *arena, Blueprint *blueprint, const char *step,
                              const Fill *fill) {
    Value *source = value_object(arena), *select = value_object(arena);
    value_add_text(arena, source, "from",
                   text_format(arena, "%s.%s", step, output_for(blueprint, fill, false)));
    if (fill->locator.kind != LOCATOR_ENTRY)
        return source;
    /* Unlike ==, `in` passes over an entry whose mark is null. */
    value_add_text(arena, select, "filter",
                   text_format(arena, "%s in [\"{{%s.%s}}\"]", fill->locator.mark,
                               call_step_id(arena, fill->source->after.items[0]),
                               mark_for(blueprint, fill)));
    value_add_text(arena, select, "field", fill->locator.field);
    value_add(arena, source, "select", select);
    return source;
}

/* A default reads the nearest step of its node, which will do unless the node has two. */
static bool default_suffices(const Chain *chain, const Call *call, const Fill *fill) {
    Call twin = *fill->source;
    twin.is_twin = true;
    return !chain_find(chain, &twin) && fill->locator.kind != LOCATOR_ENTRY &&
           call_fill(call->origin, fill->field)->source->origin == fill->source->origin;
}

/* For a step that may come before what it needs is ready; else NULL. */
static const Value *retry_of(Arena *arena, const Call *call) {
    int early_status = call_early_status(arena, call);
    if (early_status == 0)
        return NULL;
    Value *retry = value_object(arena), *statuses = value_array(arena);
    value_push(arena, statuses, value_integer(arena, 404));
    value_push(arena, statuses, value_integer(arena, 409));
    if (early_status != 404 && early_status != 409)
        value_push(arena, statuses, value_integer(arena, early_status));
    value_add_integer(arena, retry, "max", 3);
    value_add(arena, retry, "on", statuses);
    return retry;
}

static const Value *step_of(Arena *arena, Blueprint *blueprint, const Chain *chain,
                            const Call *call) {
    Value *step = value_object(arena), *values = value_object(arena);
    NameList after = {0};
    node_for(blueprint, call);
    LIST_EACH (const Call *const, earlier, &call->after)
        names_add_unique(arena, &after, call_step_id(arena, *earlier));
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->source && !default_suffices(chain, call, fill))
            value_add(arena, values, fill->field->input,
                      reference(arena, blueprint, call_step_id(arena, fill->source), fill));
    value_add_text(arena, step, "id", call->is_twin ? call_step_id(arena, call) : NULL);
    value_add_text(arena, step, "node", call_node_name(arena, call));
    value_add_names(arena, step, "dependsOn", &after);
    value_add_filled(arena, step, "values", values);
    value_add(arena, step, "retry", retry_of(arena, call));
    return step;
}

Value *blueprint_plan(Arena *arena, Blueprint *blueprint, const Chain *chain, const char *title) {
    Value *plan = value_object(arena), *intent = value_object(arena);
    Value *execution = value_object(arena), *steps = value_array(arena);
    LIST_EACH (const Call *const, call, chain)
        value_push(arena, steps, step_of(arena, blueprint, chain, *call));
    value_add_text(arena, intent, "description", title);
    value_add(arena, plan, "intent", intent);
    value_add(arena, execution, "steps", steps);
    value_add(arena, plan, "execution", execution);
    return plan;
}

static const Value *input_of(Arena *arena, Blueprint *blueprint, const Fill *fill) {
    const RequestField *field = fill->field;
    const SchemaView *view = schema_view(field->schema);
    bool is_untyped = view->type == SCHEMA_ANY_TYPE && fill->value->kind != VALUE_STRING;
    InputDraft draft = {
        .field = field,
        .type = is_untyped ? "object" : document_type(arena, field->schema, true),
        .description =
            document_prose(arena, field->parameter && !field->parent ? field->parameter->description
                                                                     : view->description),
        .literal = fill->value,
        .source = fill->source
                      ? reference(arena, blueprint, call_node_name(arena, fill->source), fill)
                      : NULL,
        .is_unconstrained = fill->source != NULL};
    return document_input(arena, &draft);
}

/* A case may make something under an empty name, and deleting that would hit the collection. */
static const Value *cleanup_of(Arena *arena, const Call *undo) {
    const Fill *subject = call_subject(undo);
    const Value *name = value_text(arena, call_node_name(arena, undo));
    if (subject->field->is_id && subject->locator.kind != LOCATOR_SENT)
        return name;
    Value *pairing = value_object(arena);
    value_add(arena, pairing, "node", name);
    value_add_text(arena, pairing, "when",
                   text_format(arena, "!(%s in [\"\", \".\", \"..\"])", subject->field->input));
    return pairing;
}

static Value *node_document(Arena *arena, Blueprint *blueprint, const DraftNode *draft) {
    const Call *call = draft->call;
    Value *inputs = value_array(arena), *outputs = value_array(arena);
    LIST_EACH (const RequestField *const, field, &call->operation->values)
        if (call_fill(call, *field))
            value_push(arena, inputs, input_of(arena, blueprint, call_fill(call, *field)));
    LIST_EACH (const DraftOutput, output, &draft->outputs) {
        Value *declared = document_declaration(arena, output->name, output->type);
        if (output->locator.kind == LOCATOR_SENT)
            value_add_text(arena, declared, "fromInput", output->locator.text);
        value_push(arena, outputs, declared);
    }
    Value *node = document_node(arena, call_node_name(arena, call), call->operation->declared,
                                inputs, outputs);
    value_add(arena, node, "cleanup", draft->undo ? cleanup_of(arena, draft->undo) : NULL);
    return node;
}

static bool is_documented(Arena *arena, const Schema *schema, const char *text) {
    const JsonPath *path = json_path_compile(arena, string_of(text), JSON_PATH_REWRITTEN,
                                             NO_LOCATION, &(Error){.arena = arena});
    JsonPathOutline outline = json_path_outline(arena, path);
    LIST_EACH (const JsonPathSegment, segment, &outline.segments) {
        const SchemaView *view = schema_view(schema);
        const SchemaProperty *property = schema_property(view, segment->key);
        if (view->type == SCHEMA_ARRAY ? !segment->is_index : !property)
            return view->type != SCHEMA_ARRAY && view->properties.count == 0;
        schema = property ? property->schema : view->items;
    }
    return true;
}

/* A listing may be empty in a plan that takes nothing from it. */
static const Value *body_rule(Arena *arena, const Call *call, const char *path) {
    if (call->operation->effect != EFFECT_READ)
        return value_text(arena, path);
    Value *rule = value_object(arena);
    value_add_text(arena, rule, "path", path);
    value_add_flag(arena, rule, "optional", true);
    return rule;
}

static Value *template_document(Arena *arena, const DraftNode *draft) {
    const Schema *schema = openapi_success_schema(draft->call->operation->declared);
    Value *rules = value_object(arena);
    Buffer script = {.arena = arena};
    LIST_EACH (const DraftOutput, output, &draft->outputs) {
        const char *text = output->locator.text;
        if (output->locator.kind == LOCATOR_BODY) {
            /* Validation stops at a modifier, and so lets a field pass that the spec forgot. */
            text = is_documented(arena, schema, text) ? text : text_format(arena, "@this.%s", text);
            value_add(arena, rules, output->name, body_rule(arena, draft->call, text));
        } else if (output->locator.kind == LOCATOR_HEADER) {
            Value *rule = value_object(arena);
            value_add_text(arena, rule, "header", text);
            value_add(arena, rules, output->name, rule);
        } else if (output->locator.kind == LOCATOR_LOCATION) {
            buffer_format(
                &script,
                "outputs[\"%s\"] = header(\"Location\"):match(\"^[^?]-([^/?]+)/?%%f[?%%z]\")\n",
                output->name);
        }
    }
    buffer_add_text(&script, script.length > 0 ? "return outputs\n" : "");
    return document_template(arena, call_node_name(arena, draft->call),
                             call_request_template(arena, draft->call), rules,
                             buffer_text(&script));
}

ProjectDocuments blueprint_documents(Arena *arena, Blueprint *blueprint, const char *spec_path) {
    Value *nodes = value_object(arena), *templates = value_array(arena);
    for (size_t i = 0; i < blueprint->nodes.count; i++) {
        const DraftNode *draft = blueprint->nodes.entries[i].value;
        if (draft->undo)
            node_for(blueprint, draft->undo);
    }
    MAP_EACH (entry, &blueprint->nodes) {
        const DraftNode *draft = entry->value;
        value_add(arena, nodes, call_node_name(arena, draft->call),
                  node_document(arena, blueprint, draft));
        value_push(arena, templates, template_document(arena, draft));
    }
    Value *graph = document_graph(arena, blueprint->spec, spec_path, blueprint->error_rules, nodes);
    return (ProjectDocuments){.graph = graph, .templates = templates};
}
