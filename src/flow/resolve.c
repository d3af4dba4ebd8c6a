#include "flow/resolve.h"

#include "data/json.h"
#include "data/number.h"
#include "flow/resolution.h"
#include "flow/select.h"
#include "project/cleanup_inputs.h"

typedef struct {
    StepContext *context;
    Arena *arena;
    Value *inputs;
    Pick *picks; /* one for each named selection */
    Error *error;
} Resolver;

/* A number written in a project file is sent in its shortest form: 19.90 as 19.9. A zero
 * keeps its sign, which a floating-point field can tell. */
static const Value *shorten_numbers(Arena *arena, const Value *value) {
    if (value_is(value, VALUE_NUMBER) && value->spelling && !number_is_integer_literal(value->text))
        return value_number(arena, value->text.bytes[0] == '-' &&
                                           number_compare(value->text, STRING("0")) == 0
                                       ? STRING("-0")
                                       : number_normalize(arena, value->text));
    Value *copy = NULL;
    for (size_t i = 0; i < value_count(value); i++)
        value_replace_child(arena, value, &copy, i, shorten_numbers(arena, value_child(value, i)));
    return copy ? copy : value;
}

static const Value *expand(Resolver *resolver, const Literal *literal, Error *error) {
    const Value *value = literal->written ? literal->written : value_null();
    if (literal->expression)
        value = expression_evaluate(resolver->arena, literal->expression,
                                    &resolver->context->expressions, error);
    return value ? shorten_numbers(resolver->arena, value) : NULL;
}

static bool test_constraint(Arena *arena, const Predicate *constraint, const Value *inputs,
                            const Value *candidate, bool *holds, Error *error) {
    *holds = true;
    if (!constraint)
        return true;
    Value *subject = value_copy_shallow(arena, inputs);
    value_set(arena, subject, STRING("value"), candidate);
    return predicate_test(constraint, subject, holds, error);
}

/* Takes the candidate if it meets the constraint. False if that cannot be told. */
static bool try_candidate(Resolver *resolver, Resolution *resolution, const Literal *literal,
                          Error *error) {
    Arena *arena = resolver->arena;
    const Predicate *constraint = resolution->value_source->constraint;
    const Value *value = expand(resolver, literal, error);
    bool holds;
    if (!value || !test_constraint(arena, constraint, resolver->inputs, value, &holds, error))
        return false;
    resolution->constraint_tested = constraint != NULL;
    resolution->constraint_held = holds;
    if (holds) {
        resolution->literal = literal;
        resolution->raw = literal->written;
        resolution->final = value;
    } else {
        resolution->tried = resolution->tried ? resolution->tried : value_array(arena);
        value_push(arena, resolution->tried, value);
    }
    return true;
}

static bool resolve_pool(Resolver *resolver, Resolution *resolution, const Literals *pool) {
    Arena *arena = resolver->arena;
    const StepContext *context = resolver->context;
    const ValueSource *source = resolution->value_source;
    bool shuffles = source->pool_strategy != POOL_SEQUENTIAL && pool->count > 1;
    if (shuffles)
        flow_note_seed_used(context->flow);
    resolution->source = "fallback_pool";
    resolution->pool_size = pool->count;

    /* Shuffled as it goes, since the first candidate nearly always serves. `moved[i]` is the index
     * that has taken place i, plus one. */
    Random random = step_random(context, string_of(resolution->input->name));
    size_t *moved = ARENA_ARRAY(arena, size_t, pool->count);
    Error passed_over = {.arena = arena};
    for (size_t turn = 0; turn < pool->count; turn++) {
        size_t place = turn + (shuffles ? random_below(&random, pool->count - turn) : 0);
        resolution->pool_index = moved[place] ? moved[place] - 1 : place;
        moved[place] = moved[turn] ? moved[turn] : turn + 1;
        if (try_candidate(resolver, resolution, &pool->items[resolution->pool_index],
                          &passed_over) &&
            resolution->final)
            return true;
    }
    error_fail(resolver->error, "none of the %zu values of its pool can be used", pool->count);
    if (error_failed(&passed_over))
        return error_hint(resolver->error, "%s", passed_over.problems.items[0].message);
    return error_hint(resolver->error, "the constraint is %s",
                      string_quote(arena, predicate_text(source->constraint)));
}

static bool resolve_literal(Resolver *resolver, Resolution *resolution) {
    static const char *const origins[] = {"plan_default", "graph_default", "layer"};
    Arena *arena = resolver->arena;
    const ValueSource *source = resolution->value_source;
    if (source->literal.written) {
        resolution->source = source->literal.expression ? "expression" : origins[source->origin];
        if (!try_candidate(resolver, resolution, &source->literal, resolver->error))
            return false;
        if (resolution->final)
            return true;
    }
    const Literals *pool = &source->pool;
    if (source->pool_ref)
        pool = domain_pool(resolver->context->flow->instance->project->domain, source->pool_ref,
                           NO_LOCATION, resolver->error);
    if (!pool || pool->count > 0)
        return pool && resolve_pool(resolver, resolution, pool);
    if (resolution->tried)
        return error_fail(resolver->error, "%s does not meet the constraint %s",
                          string_printable(arena, json_encode(arena, resolution->tried->items[0])),
                          string_quote(arena, predicate_text(source->constraint)));
    return resolution->input->optional || error_fail(resolver->error, "it has no value");
}

static void note_producer(Resolution *resolution, const StepResult *producer, const char *output) {
    const Template *template = producer->step->node->template;
    resolution->from_step = producer->id;
    resolution->from_output = output;
    resolution->is_extracted = !template || !template->transform;
}

static bool output_is_missing(Resolver *resolver, Resolution *resolution) {
    resolution->source = "optional_skip";
    return resolution->input->optional ||
           error_fail(resolver->error, "step %s did not produce the output %s",
                      text_quote(resolver->arena, resolution->from_step),
                      text_quote(resolver->arena, resolution->from_output));
}

static bool resolve_pick(Resolver *resolver, Resolution *resolution, const Pick *pick,
                         const char *field) {
    if (!pick->source)
        return error_fail(resolver->error, "its selection was not made");
    note_producer(resolution, pick->source, pick->output);
    if (!pick->element)
        return output_is_missing(resolver, resolution);
    resolution->final =
        pick_read(resolver->context, pick, field, resolution->input->name, resolver->error);
    return resolution->final != NULL;
}

static bool resolve_output(Resolver *resolver, Resolution *resolution) {
    const ValueSource *source = resolution->value_source;
    if (source->select) {
        Pick pick;
        resolution->source = "select_edge";
        return selection_pick(resolver->context, source->select, &source->from, &pick,
                              resolver->error) &&
               resolve_pick(resolver, resolution, &pick, source->select->field);
    }
    const StepResult *producer;
    resolution->source = "plan_from";
    if (!read_output(resolver->context, &source->from, &producer, &resolution->final,
                     resolver->error))
        return false;
    note_producer(resolution, producer, source->from.name);
    return resolution->final || output_is_missing(resolver, resolution);
}

static bool resolve_source(Resolver *resolver, Resolution *resolution) {
    const StepContext *context = resolver->context;
    const ValueSource *source = resolution->value_source;
    if (source->from_selection.step) {
        const Selection *selection = step_selection(context->step, source->from_selection.step);
        resolution->source = "named_selection";
        return resolve_pick(resolver, resolution,
                            &resolver->picks[selection - context->step->selections.items],
                            source->from_selection.name);
    }
    if (source->from_resolved) {
        resolution->source = "from_resolved";
        resolution->from_input = source->from_resolved;
        resolution->final = value_get(resolver->inputs, source->from_resolved);
        return resolution->final || error_fail(resolver->error, "the input %s is unset",
                                               text_quote(resolver->arena, source->from_resolved));
    }
    if (source->from_input.step) {
        const StepResult *other = scope_find(context->scope, source->from_input.step);
        resolution->source = "from_input";
        resolution->from_step = other ? other->id : source->from_input.step;
        resolution->from_input = source->from_input.name;
        resolution->final = other ? value_get(other->inputs, source->from_input.name) : NULL;
        return resolution->final || error_fail(resolver->error, "the input %s.%s was unset",
                                               source->from_input.step, source->from_input.name);
    }
    if (source->from.step)
        return resolve_output(resolver, resolution);
    if (source->raw) {
        resolution->source = "raw_value";
        resolution->final = shorten_numbers(resolver->arena, source->literal.written);
        return true;
    }
    return resolve_literal(resolver, resolution);
}

static bool resolve_feed(Resolver *resolver, Resolution *resolution, const Feed *feed) {
    const Input *input = resolution->input;
    const StepResult *producer;
    resolution->source = "optional_skip";
    switch (feed->kind) {
    case FEED_NOTHING:
    case FEED_SKIPPED:
        return true;
    case FEED_MISSING:
        return error_fail(resolver->error,
                          "it is required, its entry is empty and it has no default");
    case FEED_BY_NAME:
        resolution->final = scope_latest_output(resolver->context->scope, input->name, &producer);
        if (!resolution->final)
            return input->optional ||
                   error_fail(resolver->error, "no step has an output of that name");
        resolution->source = "plan_from";
        note_producer(resolution, producer, input->name);
        return true;
    case FEED_SOURCE:
        resolution->value_source = feed->source;
        return resolve_source(resolver, resolution);
    }
    return true;
}

static const Value *stand_in(Arena *arena, const DataType *type) {
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_MONEY)
        return value_integer(arena, 1);
    if (type->kind == TYPE_BOOLEAN)
        return value_boolean(true);
    if (type->kind == TYPE_DATE || type->kind == TYPE_DATETIME)
        return value_text(arena, type->kind == TYPE_DATE ? "2030-01-01" : "2030-01-01T00:00:00Z");
    if (type->kind != TYPE_ARRAY)
        return value_text(arena, type->kind == TYPE_ENUM ? type->members.items[0] : "1");
    Value *array = value_array(arena);
    value_push(arena, array, stand_in(arena, type->element));
    return array;
}

static bool resolve_input(Resolver *resolver, Resolution *resolution, const Feed *feed) {
    Arena *arena = resolver->arena;
    const Input *input = resolution->input;
    size_t first = resolver->error->problems.count;
    if (!resolve_feed(resolver, resolution, feed)) {
        if (resolver->context->client) {
            resolution->source = "error";
            resolution->error = error_message(arena, resolver->error);
            return error_wrap(resolver->error, first, NO_LOCATION, "input %s",
                              text_quote(arena, input->name));
        }
        error_truncate(resolver->error, first);
        resolution->final = stand_in(arena, input->type);
    }
    bool is_raw = resolution->value_source && resolution->value_source->raw;
    bool keeps_digits = resolution->is_extracted && value_is(resolution->final, VALUE_NUMBER);
    if (!is_raw && !keeps_digits)
        resolution->final = type_coerce(arena, input->type, resolution->final);
    if (!value_is_unset(resolution->final))
        value_add(arena, resolver->inputs, input->name, resolution->final);
    return true;
}

/* Then the value was lost or could not be taken safely, and a default would name something else. */
static bool plan_has_output(const Flow *flow, const char *name) {
    LIST_EACH (const Step, step, &flow->instance->steps)
        if (node_output(step->node, name))
            return true;
    return false;
}

void resolve_cleanup_defaults(StepContext *context, Value *inputs) {
    const Node *node = context->step->node;
    Error ignored = {.arena = context->arena};
    Resolver resolver = {
        .context = context, .arena = context->arena, .inputs = inputs, .error = &ignored};
    context->expressions.inputs = inputs;
    LIST_EACH (const Input, input, &node->inputs)
        if (!value_get(inputs, input->name) && !plan_has_output(context->flow, input->name) &&
            cleanup_takes_default(context->flow->instance->project->graph, node, input))
            resolve_input(&resolver, &(Resolution){.input = input},
                          &(Feed){.kind = FEED_SOURCE, .source = &input->default_value});
}

static bool resolve_selections(Resolver *resolver) {
    const Selections *selections = &resolver->context->step->selections;
    resolver->picks = ARENA_ARRAY(resolver->arena, Pick, selections->count);
    for (size_t i = 0; i < selections->count; i++) {
        const Selection *selection = &selections->items[i];
        size_t first = resolver->error->problems.count;
        if (selection_pick(resolver->context, selection, &selection->from, &resolver->picks[i],
                           resolver->error))
            continue;
        if (resolver->context->client)
            return error_wrap(resolver->error, first, NO_LOCATION, "selection %s",
                              text_quote(resolver->arena, selection->name));
        error_truncate(resolver->error, first);
    }
    return true;
}

static void overwrite(Resolver *resolver, Resolution *resolutions, String name, const Value *value,
                      const char *source) {
    const Node *node = resolver->context->step->node;
    const Input *input = map_get(&node->inputs_by_name, name);
    value_set(resolver->arena, resolver->inputs, name, value);
    if (input)
        resolutions[input - node->inputs.items] = (Resolution){input, source, NULL, value};
}

/* A forced value may break its own input's constraint, or that of an input compared with it. */
static bool breaks_constraint(const Resolver *resolver) {
    const Step *step = resolver->context->step;
    const char *forced = resolver->context->options->forced_input;
    Error ignored = {.arena = resolver->arena};
    for (size_t i = 0; i < step->node->inputs.count; i++) {
        const char *name = step->node->inputs.items[i].name;
        const ValueSource *source = step->feeds[i].source;
        if (!source || !source->constraint || source->from.step)
            continue;
        const Value *value = value_get(resolver->inputs, name);
        bool holds, is_concerned = text_equal(name, forced) ||
                                   names_contain(predicate_field_roots(source->constraint), forced);
        if (value && is_concerned &&
            test_constraint(resolver->arena, source->constraint, resolver->inputs, value, &holds,
                            &ignored) &&
            !holds)
            return true;
    }
    return false;
}

bool resolve_inputs(StepContext *context, Error *error) {
    Arena *arena = context->arena;
    const Step *step = context->step;
    const StepOptions *options = context->options;
    StepResult *result = context->result;
    Resolver resolver = {context, arena, value_object(arena), NULL, error};
    context->expressions.inputs = resolver.inputs;

    size_t count = 0;
    Resolution *resolutions = ARENA_ARRAY(arena, Resolution, step->node->inputs.count);
    bool resolved = resolve_selections(&resolver);
    for (; resolved && count < step->node->inputs.count; count++) {
        resolutions[count].input = &step->node->inputs.items[count];
        resolved = resolve_input(&resolver, &resolutions[count], &step->feeds[count]);
    }
    if (resolved) {
        VALUE_EACH_MEMBER (member, context->route->values)
            overwrite(&resolver, resolutions, member->key, shorten_numbers(arena, member->value),
                      "override_value");
        if (options->forced_input) {
            overwrite(&resolver, resolutions, string_of(options->forced_input),
                      options->forced_value, "raw_value");
            result->breaks_constraint = breaks_constraint(&resolver);
        }
        result->inputs = resolver.inputs;
    }
    result->resolutions =
        (ResolutionRecords){ARENA_ARRAY(arena, ResolutionRecord, count), count, count};
    for (size_t i = 0; i < count; i++)
        result->resolutions.items[i] = resolution_record(arena, &resolutions[i]);
    return resolved;
}
