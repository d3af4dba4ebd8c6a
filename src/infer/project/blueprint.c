#include "infer/project/blueprint.h"

#include "data/json.h"
#include "infer/project/generate_parts.h"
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

static const Value *reference(Blueprint *blueprint, const char *step, const Fill *fill) {
    Arena *arena = blueprint->arena;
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

static const Value *step_of(Blueprint *blueprint, const Chain *chain, const Call *call) {
    Arena *arena = blueprint->arena;
    Value *step = value_object(arena), *values = value_object(arena);
    NameList after = {0};
    node_for(blueprint, call);
    LIST_EACH (const Call *const, earlier, &call->after)
        names_add_unique(arena, &after, call_step_id(arena, *earlier));
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->source && !default_suffices(chain, call, fill))
            value_add(arena, values, fill->field->input,
                      reference(blueprint, call_step_id(arena, fill->source), fill));
    value_add_text(arena, step, "id", call->is_twin ? call_step_id(arena, call) : NULL);
    value_add_text(arena, step, "node", call_node_name(arena, call));
    value_add(arena, step, "dependsOn", after.count > 0 ? value_names(arena, &after) : NULL);
    value_add(arena, step, "values", values->count > 0 ? values : NULL);
    return step;
}

Value *blueprint_plan(Blueprint *blueprint, const Chain *chain, const char *title) {
    Arena *arena = blueprint->arena;
    Value *plan = value_object(arena), *intent = value_object(arena);
    Value *execution = value_object(arena), *steps = value_array(arena);
    LIST_EACH (const Call *const, call, chain)
        value_push(arena, steps, step_of(blueprint, chain, *call));
    value_add_text(arena, intent, "description", title);
    value_add(arena, plan, "intent", intent);
    value_add(arena, execution, "steps", steps);
    value_add(arena, plan, "execution", execution);
    return plan;
}

static Value *declare(Arena *arena, const char *name, const char *type) {
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "name", name);
    value_add_text(arena, entry, "type", type);
    return entry;
}

static const Value *literal_default(Arena *arena, const Value *literal) {
    /* Through JSON, since how the spec's YAML spelled it means nothing in another file. */
    literal = json_parse(arena, json_encode(arena, literal), NULL);
    if (literal->kind != VALUE_ARRAY && literal->kind != VALUE_OBJECT)
        return literal;
    Value *wrapper = value_object(arena);
    value_add(arena, wrapper, "value", literal);
    return wrapper;
}

static const Value *input_of(Blueprint *blueprint, const Call *call, const Fill *fill) {
    Arena *arena = blueprint->arena;
    const RequestField *field = fill->field;
    Generator generator = {arena, call->operation->declared, .error = &(Error){.arena = arena}};
    const Value *generated =
        generate_input(&generator, &(GeneratedInput){field->input, field->parameter, field->name,
                                                     field->schema, .required = true});
    bool is_untyped = schema_view(field->schema)->type == SCHEMA_ANY_TYPE;
    Value *input = declare(arena, field->input,
                           is_untyped && fill->value->kind != VALUE_STRING
                               ? "object"
                               : generate_type(arena, field->schema, true));
    value_add_text(arena, input, "description",
                   generate_prose(arena, field->parameter && !field->parent
                                             ? field->parameter->description
                                             : schema_view(field->schema)->description));
    value_add_flag(arena, input, "optional", !field->required);
    value_add(arena, input, "default",
              fill->source ? reference(blueprint, call_node_name(arena, fill->source), fill)
                           : literal_default(arena, fill->value));
    value_add(arena, input, "constraints",
              fill->source ? NULL : value_get(generated, "constraints"));
    return input;
}

static const Value *link_of(Arena *arena, const OpenApi *spec, const OpenApiEntry *entry) {
    Value *link = value_object(arena);
    if (entry->id && openapi_find(spec, entry->id) == entry) {
        value_add_text(arena, link, "operationId", entry->id);
    } else {
        value_add_text(arena, link, "method", entry->method);
        value_add_text(arena, link, "path", entry->path);
    }
    return link;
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

static Value *node_document(Blueprint *blueprint, const DraftNode *draft) {
    Arena *arena = blueprint->arena;
    const Call *call = draft->call;
    const OpenApiEntry *entry = call->operation->declared->entry;
    Value *node = value_object(arena), *inputs = value_array(arena), *outputs = value_array(arena);
    LIST_EACH (const RequestField *const, field, &call->operation->values)
        if (call_fill(call, *field))
            value_push(arena, inputs, input_of(blueprint, call, call_fill(call, *field)));
    LIST_EACH (const DraftOutput, output, &draft->outputs) {
        Value *declared = declare(arena, output->name, output->type);
        if (output->locator.kind == LOCATOR_SENT)
            value_add_text(arena, declared, "fromInput", output->locator.text);
        value_push(arena, outputs, declared);
    }
    value_add_text(arena, node, "description", generate_prose(arena, entry->summary));
    value_add_text(arena, node, "adapter", call_node_name(arena, call));
    value_add(arena, node, "oas", link_of(arena, blueprint->spec, entry));
    value_add(arena, node, "inputs", inputs->count > 0 ? inputs : NULL);
    value_add(arena, node, "outputs", outputs->count > 0 ? outputs : NULL);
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

static const Value *response_of(Arena *arena, const DraftNode *draft) {
    const Schema *schema = openapi_success_schema(draft->call->operation->declared);
    Value *response = value_object(arena), *rules = value_object(arena);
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
    value_add(arena, response, "extract", rules->count > 0 ? rules : NULL);
    if (script.length > 0)
        value_add_text(arena, response, "transform",
                       text_format(arena, "%sreturn outputs\n", buffer_text(&script)));
    return response->count > 0 ? response : NULL;
}

static Value *template_document(Arena *arena, const DraftNode *draft) {
    Value *template = value_object(arena);
    value_add_text(arena, template, "adapter", call_node_name(arena, draft->call));
    value_add(arena, template, "request", call_request_template(arena, draft->call));
    value_add(arena, template, "response", response_of(arena, draft));
    return template;
}

ProjectDocuments blueprint_documents(Blueprint *blueprint, const char *spec_path) {
    Arena *arena = blueprint->arena;
    Value *graph = value_object(arena), *nodes = value_object(arena);
    Value *templates = value_array(arena);
    for (size_t i = 0; i < blueprint->nodes.count; i++) {
        const DraftNode *draft = blueprint->nodes.entries[i].value;
        if (draft->undo)
            node_for(blueprint, draft->undo);
    }
    MAP_EACH (entry, &blueprint->nodes) {
        const DraftNode *draft = entry->value;
        value_add(arena, nodes, call_node_name(arena, draft->call),
                  node_document(blueprint, draft));
        value_push(arena, templates, template_document(arena, draft));
    }
    value_add_text(arena, graph, "version", "1.0.0");
    value_add_text(arena, graph, "title", generate_prose(arena, blueprint->spec->title));
    value_add_text(arena, graph, "oas", spec_path);
    value_add(arena, graph, "errorDetection", blueprint->error_rules);
    value_add(arena, graph, "nodes", nodes);
    return (ProjectDocuments){.graph = graph, .templates = templates};
}
