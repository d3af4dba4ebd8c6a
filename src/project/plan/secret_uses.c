#include "project/plan/secret_uses.h"

#include "lang/layout.h"
#include "names/credential_names.h"
#include "openapi/sensitive.h"

#define SHORTEST_SECRET_NUMBER 4

typedef enum {
    USE_PLAIN,
    USE_NAMED_IN_PATH, /* DELETE /tokens/{token} takes an ID as often as a token */
    USE_CREDENTIAL,
    USE_DECLARED,
} Use;

typedef struct {
    Arena *arena;
    const Project *project;
    const PlanInstance *instance; /* or NULL */
    const Secrets *secrets;       /* NULL if only the outputs are wanted */
    SecretOutputs outputs;
    Map followed; /* by the address of a ValueSource */
} SecretSearch;

void secrets_add_value(const Secrets *secrets, SecretKind kind, const Value *value,
                       bool is_declared) {
    VALUE_EACH_ITEM (item, value)
        secrets_add_value(secrets, kind, item, is_declared);
    VALUE_EACH_MEMBER (member, value)
        secrets_add_value(secrets, kind, member->value, is_declared);
    if (!value_has_text(value))
        return;
    String text = value->text;
    bool is_number = string_skip_digits(text, 0) == text.length;
    if (is_number && text.length < SHORTEST_SECRET_NUMBER && !is_declared)
        return;
    secrets_add_credential(secrets, kind, text);
    if (value->kind == VALUE_NUMBER || (is_number && is_declared))
        secrets_add(secrets, SECRET_NUMBER, text);
}

static const Schema *body_schema(const OpenApiOperation *operation) {
    const OpenApiMedia *media = operation ? openapi_preferred_media(&operation->body) : NULL;
    return media ? media->schema : NULL;
}

static bool body_field_is_credential(const OpenApiOperation *operation, const LayoutField *field) {
    const Schema *schema = body_schema(operation);
    String parent = STRING(""), name = STRING("");
    LIST_EACH (const LayoutStep, step, &field->steps) {
        schema =
            step->is_element ? schema_find_item(schema, 0) : schema_find_member(schema, step->key);
        if (!step->is_element) {
            parent = name;
            name = step->key;
        }
    }
    return member_is_credential(parent, name) || schema_is_sensitive(schema);
}

static bool parameter_is_credential(const OpenApiOperation *operation, ParameterLocation location,
                                    String name) {
    const OpenApiParameter *parameter =
        operation ? openapi_parameter(operation, location, name) : NULL;
    return operation_takes_credential_in(operation, location, name) ||
           (parameter && schema_is_sensitive(parameter->schema));
}

static bool field_is_credential(const OpenApiOperation *operation, const LayoutField *field) {
    switch (field->place) {
    case PLACE_HEADER:
        return header_name_is_credential(field->name) ||
               parameter_is_credential(operation, PARAMETER_IN_HEADER, field->name);
    case PLACE_QUERY:
        return name_is_credential(field->name) ||
               parameter_is_credential(operation, PARAMETER_IN_QUERY, field->name);
    case PLACE_FORM:
        return name_is_credential(field->name) ||
               schema_is_sensitive(schema_find_member(body_schema(operation), field->name));
    case PLACE_BODY:
        return body_field_is_credential(operation, field);
    case PLACE_PATH:
    case PLACE_TEXT:
        break;
    }
    return false;
}

static Use use_of(const Node *node, const Layout *layout, const Input *input) {
    if (input->secret)
        return USE_DECLARED;
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (slot->field && text_equal(slot->input, input->name) &&
            field_is_credential(node_operation(node), slot->field))
            return USE_CREDENTIAL;
    if (!name_is_credential(string_of(input->name)))
        return USE_PLAIN;
    return layout_input_use(layout, input->name).in_path ? USE_NAMED_IN_PATH : USE_CREDENTIAL;
}

/* `producer` is a step's ID or, in a default, a node's name. */
static void mark_output(SecretSearch *search, const char *producer, const char *output,
                        const char *field, Use use) {
    /* ?token= is also how many APIs ask for the next page. */
    if (!output || use == USE_NAMED_IN_PATH ||
        (use != USE_DECLARED && name_is_bookmark(string_of(field ? field : output))))
        return;
    const Step *step =
        producer && search->instance ? instance_step(search->instance, producer) : NULL;
    LIST_PUSH(search->arena, &search->outputs,
              (SecretOutput){
                  .node = step ? step->node->name : producer, .output = output, .field = field});
}

static void follow_source(SecretSearch *search, const Step *step, const ValueSource *source,
                          Use use);

static void follow_input(SecretSearch *search, const Step *step, const char *name, Use use) {
    const Input *input = step && name ? map_get_text(&step->node->inputs_by_name, name) : NULL;
    if (input)
        follow_source(search, step, step->feeds[input - step->node->inputs.items].source, use);
}

static void follow_literal(SecretSearch *search, const Step *step, const Literal *literal,
                           Use use) {
    if (!literal->expression) {
        if (search->secrets)
            secrets_add_value(search->secrets, SECRET_GIVEN, literal->written, use == USE_DECLARED);
        return;
    }
    LIST_EACH (const Reference, reference, expression_references(literal->expression)) {
        if (reference->kind == REFERENCE_OUTPUT) {
            mark_output(search, step ? step_target(step, reference->step) : reference->step,
                        reference->name, NULL, use);
        } else if (reference->kind == REFERENCE_INPUT) {
            follow_input(search, step, reference->name, use);
        } else if (search->secrets) {
            const char *text = environment_value(search->project->environment, reference->name);
            secrets_add_value(search->secrets, SECRET_GIVEN, value_text(search->arena, text),
                              use == USE_DECLARED);
        }
    }
}

/* `step` is NULL for a default that no step has taken. */
static void follow_source(SecretSearch *search, const Step *step, const ValueSource *source,
                          Use use) {
    if (!source || !map_put_pointer(search->arena, &search->followed, source, source))
        return;
    follow_literal(search, step, &source->literal, use);
    const Literals *pool = source->pool_ref
                               ? domain_pool(search->project->domain, source->pool_ref, NO_LOCATION,
                                             &(Error){.arena = search->arena})
                               : &source->pool;
    for (size_t i = 0; pool && i < pool->count; i++)
        follow_literal(search, step, &pool->items[i], use);
    if (source->from.step)
        mark_output(search, source->from.step, source->from.name,
                    source->select ? source->select->field : NULL, use);
    if (!step)
        return;
    if (source->from_selection.step) {
        const Selection *selection = step_selection(step, source->from_selection.step);
        mark_output(search, selection->from.step, selection->from.name, source->from_selection.name,
                    use);
    }
    follow_input(search, step, source->from_resolved, use);
    if (source->from_input.step)
        follow_input(search, instance_step(search->instance, source->from_input.step),
                     source->from_input.name, use);
}

static void add_written(void *state, String value) {
    if (!string_contains(value, STRING("{{")))
        secrets_add_credential(state, SECRET_GIVEN, value);
}

/* A header or a form is a mapping, and a path or a body is text. */
static void search_template_part(const SecretSearch *search, const Value *part,
                                 bool (*is_secret)(String)) {
    void *secrets = (void *)search->secrets;
    secrets_find_in_text(value_as_string(part), add_written, secrets);
    VALUE_EACH_MEMBER (member, part)
        if (is_secret(member->key))
            add_written(secrets, value_as_string(member->value));
}

static void search_template(const SecretSearch *search, const Template *template) {
    const Value *headers[] = {template->headers, template->metadata};
    const Value *others[] = {template->path, template->body, template->form, template->multipart,
                             template->message};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        search_template_part(search, headers[i], header_name_is_credential);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        search_template_part(search, others[i], name_is_credential);
}

static void search_overrides(const SecretSearch *search, const Node *node, const Input *input,
                             Use use) {
    const Environment *environment = search->project->environment;
    if (!search->secrets || !environment)
        return;
    const Route *route = route_resolve(search->arena, environment, node->name, NULL, NULL);
    secrets_add_value(search->secrets, SECRET_GIVEN, value_get(route->values, input->name),
                      use == USE_DECLARED);
}

/* Without a step, as in cleanup, an input takes its default or any output of its name. */
static void search_node(SecretSearch *search, const Node *node, const Step *step) {
    if (!node || !node->template)
        return;
    const Layout *layout = template_layout(search->arena, node->template, (OuterHeaders){0});
    for (size_t i = 0; i < node->inputs.count; i++) {
        const Input *input = &node->inputs.items[i];
        Use use = use_of(node, layout, input);
        if (use == USE_PLAIN)
            continue;
        if (!step || step->feeds[i].kind == FEED_BY_NAME)
            mark_output(search, NULL, input->name, NULL, use);
        follow_source(search, step, step ? step->feeds[i].source : &input->default_value, use);
        search_overrides(search, node, input, use);
    }
    LIST_EACH (const Output, output, &node->outputs)
        if (output->secret)
            follow_input(search, step, output->from_input, USE_DECLARED);
    if (search->secrets)
        search_template(search, node->template);
    if (search->secrets && step)
        secrets_find_in_text(step->raw_body, add_written, (void *)search->secrets);
}

static void search_plan(SecretSearch *search) {
    const PlanInstance *instance = search->instance;
    LIST_EACH (const Step, step, &instance->steps) {
        search_node(search, step->node, step);
        if (step->node->cleanup)
            search_node(search, step->node->cleanup->node, NULL);
    }
    LIST_EACH (const Step, step, &instance->verification)
        search_node(search, step->node, step);
    LIST_EACH (const CleanupEntry, entry, &instance->cleanup)
        search_node(search, entry->node, NULL);
}

SecretOutputs plan_secret_outputs(Arena *arena, const PlanInstance *instance) {
    SecretSearch search = {
        .arena = arena_create(), .project = instance->project, .instance = instance};
    search_plan(&search);
    SecretOutputs outputs = {0};
    LIST_EACH (const SecretOutput, output, &search.outputs)
        LIST_PUSH(arena, &outputs, *output);
    arena_destroy(search.arena);
    return outputs;
}

void secrets_add_plan(const Secrets *secrets, const PlanInstance *instance) {
    SecretSearch search = {.arena = arena_create(),
                           .project = instance->project,
                           .instance = instance,
                           .secrets = secrets};
    secrets_add_auth(secrets, instance->plan->auth);
    secrets_add_file_headers(secrets, &instance->plan->headers);
    LIST_EACH (const SecretReference, header, &instance->plan->secret_headers)
        secrets_add_header(secrets, (Header){.name = string_of(header->name),
                                             .value = string_of(secret_read(header, NULL))});
    search_plan(&search);
    arena_destroy(search.arena);
}

void secrets_add_node(const Secrets *secrets, const Project *project, const Node *node) {
    SecretSearch search = {.arena = arena_create(), .project = project, .secrets = secrets};
    search_node(&search, node, NULL);
    arena_destroy(search.arena);
}
