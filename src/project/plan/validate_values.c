/* The checks on where a step's inputs come from. A message about something written in the plan
 * leaves the step out, as its location says which it is. */
#include "project/plan/markers.h"
#include "project/plan/reads.h"
#include "project/plan/validate.h"

static const char *quote(const PlanCheck *check, const char *text) {
    return text_quote(check->arena, text);
}

static bool is_default(const StepValue *value) {
    return value && value->source.origin != ORIGIN_PLAN;
}

/* The declaration of the output that a reference names; NULL if check_read reports it. */
static const Output *referenced_output(const PlanCheck *check, StepReference from) {
    const Step *source = from.step ? map_get_text(&check->graph->by_id, from.step) : NULL;
    return source && source->node ? node_output(source->node, from.name) : NULL;
}

/* References. */

static const Step *find_source(const PlanCheck *check, const Step *step, const Read *read) {
    const StepReference *reference = &read->reference;
    if (!is_default(read->value))
        return validate_step_id(check, reference->step, reference->location);
    const Step *source = map_get_text(&check->graph->by_id, step_target(step, reference->step));
    if (source || check->has_unknown_node)
        return source;
    const char *layer = read->value->source.layer;
    error_set(check->error, read->value->location,
              "input %s defaults to %s%s%s, but the plan has no step on %s",
              quote(check, read->value->input),
              quote(check, step_reference_text(check->arena, reference)), layer ? " in layer " : "",
              layer ? quote(check, layer) : "", quote(check, reference->step));
    error_hint(check->error, "add that step, or give the input a value under \"values\"");
    return NULL;
}

static void check_output_read(const PlanCheck *check, const Step *step, const Read *read,
                              const Step *source) {
    Error *error = check->error;
    Location location = read->reference.location;
    const Output *output = validate_output(source->node, read->reference.name, location, error);
    if (!output)
        return;
    const char *label = step_label(check->arena, source);
    if (source->expect_failure && read->kind == READ_EXPRESSION)
        error_set(error, location, "%s has \"expectFailure\", so it has no outputs", label);
    else if (source->expect_failure)
        error_note(error, location, "%s has \"expectFailure\", so it has no outputs", label);
    if (read->kind == READ_EXPRESSION && output->type->kind == TYPE_ARRAY) {
        error_set(error, location, "an expression cannot read the array output %s",
                  quote(check, output->name));
        error_hint(error, "use \"from\", with \"select\" to pick one element");
    }
    /* The graph's own check covers its defaults. */
    if (!read->value || read->value->source.origin == ORIGIN_GRAPH || read->kind != READ_OUTPUT)
        return;
    const Input *input = node_input(step->node, read->value->input);
    if (input && !input->optional && output->optional)
        error_warn(error, location, "required input %s reads the optional output %s",
                   quote(check, input->name), quote(check, output->name));
}

static void check_read(const PlanCheck *check, const Step *step, const Read *read) {
    const Step *source = find_source(check, step, read);
    if (!source || !source->node)
        return;
    if (source == step) {
        error_set(check->error, is_default(read->value) ? step->location : read->reference.location,
                  "%s reads %s from itself", step_label(check->arena, step),
                  quote(check, read->reference.name));
        error_hint(check->error, "another input of the same step is read with "
                                 "\"fromResolved\", or as {{input}}");
    } else if (read->kind == READ_INPUT) {
        validate_input(source->node, read->reference.name, read->reference.location, check->error);
    } else {
        check_output_read(check, step, read, source);
    }
}

/* Selections. */

static void check_element_field(const PlanCheck *check, const Output *output, const char *field,
                                Location location) {
    if (!output || output->element_fields.count == 0 || output_element_field(output, field))
        return;
    String root, rest;
    if (string_cut(string_of(field), '.', &root, &rest) &&
        output_element_field(output, string_to_text(check->arena, root)))
        return;
    error_set(check->error, location, "the elements of %s have no field %s",
              quote(check, output->name), quote(check, field));
    NameList names = {0};
    LIST_EACH (const ElementField, declared, &output->element_fields)
        LIST_PUSH(check->arena, &names, declared->name);
    error_suggest(check->error, string_of(field), &names);
}

static void check_selection(const PlanCheck *check, const Selection *selection,
                            StepReference from) {
    selection_check(selection, check->error);
    const Output *output = referenced_output(check, from);
    if (output && output->type->kind != TYPE_ARRAY)
        error_set(check->error, from.location,
                  "a selection needs an array, but the output %s is %s", quote(check, output->name),
                  output->type->name);
    if (selection->name && selection->filter)
        LIST_EACH (const char *const, field, predicate_fields(selection->filter))
            check_element_field(check, output, *field, selection->location);
    if (!selection->name && selection->sort_field && !strchr(selection->sort_field, '.'))
        check_element_field(check, output, selection->sort_field, selection->location);
}

static void check_from_selection(const PlanCheck *check, const Step *step,
                                 StepReference reference) {
    if (step->role == STEP_VERIFICATION) {
        error_set(check->error, reference.location,
                  "a verification step cannot use \"fromSelection\"");
        error_hint(check->error, "use \"from\" with \"select\"");
        return;
    }
    const Selection *selection = step_selection(step, reference.step);
    if (!selection) {
        error_set(check->error, reference.location, "the step has no selection %s",
                  quote(check, reference.step));
        NameList names = {0};
        LIST_EACH (const Selection, named, &step->selections)
            LIST_PUSH(check->arena, &names, named->name);
        error_suggest(check->error, string_of(reference.step), &names);
    } else if (reference.name) {
        check_element_field(check, referenced_output(check, selection->from), reference.name,
                            reference.location);
    }
}

/* Entries. */

static void check_from_resolved(const PlanCheck *check, const Step *step, const Input *input,
                                const ValueSource *source) {
    const Input *other =
        validate_input(step->node, source->from_resolved, source->location, check->error);
    if (other && other >= input)
        error_set(check->error, source->location,
                  "\"fromResolved\" needs an input that the node declares before %s, and %s is not",
                  quote(check, input->name), quote(check, other->name));
}

/* A note, since the value fails only if its step is reached. */
static void check_inputs_read(const PlanCheck *check, const Step *step, const Input *input,
                              const ValueSource *source) {
    if (!source->literal.expression || source->from.step)
        return;
    LIST_EACH (const Reference, reference, expression_references(source->literal.expression)) {
        const Input *other = node_input(step->node, reference->name);
        if (reference->kind != REFERENCE_INPUT || (other && other < input))
            continue;
        error_note(check->error, reference->location,
                   "%s is not an input that node %s declares before %s",
                   quote(check, reference->name), quote(check, step->node->name),
                   quote(check, input->name));
        error_hint(check->error, "the output of another step is written {{step.output}}");
    }
}

static void check_literals(const PlanCheck *check, const Step *step, const Input *input,
                           const ValueSource *source) {
    if (source->origin == ORIGIN_GRAPH || step->expect_failure)
        return;
    const char *subject = text_format(check->arena, "input %s", quote(check, input->name));
    value_source_check_shape(source, input->type, subject, check->error);
}

static void check_entry(const PlanCheck *check, const Step *step, const StepValue *value) {
    Error *error = check->error;
    const ValueSource *source = &value->source;
    const Input *input = validate_input(step->node, value->input, value->location, error);
    if (!input)
        return;
    if (source->defect)
        error_set(error, source->location, "the default of input %s cannot be used: %s",
                  quote(check, input->name), source->defect);
    if (marker_of(value) != MARKER_NONE) {
        error_set(error, value->location, "input %s is left as AUTOWIRE: nothing feeds it",
                  quote(check, input->name));
        error_hint(error, "a recipe wires it to a step that has an output of that name; "
                          "otherwise give it a value");
        return;
    }
    check_literals(check, step, input, source);
    check_inputs_read(check, step, input, source);
    if (source->select && !source->from.step)
        error_set(error, source->select->location, "\"select\" needs \"from\"");
    else if (source->select)
        check_selection(check, source->select, source->from);
    if (source->from_selection.step)
        check_from_selection(check, step, source->from_selection);
    if (source->from_resolved)
        check_from_resolved(check, step, input, source);
}

/* A transform may give outputs that its node does not declare. */
static bool may_produce(const Step *step, const char *name) {
    const Node *node = step->node;
    return !node || node_output(node, name) || (node->template && node->template->transform);
}

static bool is_produced_before(const PlanCheck *check, const Step *step, const char *name) {
    MAP_EACH (entry, &check->graph->by_node) {
        const IndexList *on_node = entry->value;
        if (may_produce(&check->graph->steps[on_node->items[0]], name))
            return true;
    }
    for (const Step *earlier = check->instance->verification.items; earlier < step; earlier++)
        if (may_produce(earlier, name))
            return true;
    return false;
}

static void check_required_inputs(const PlanCheck *check, const Step *step) {
    for (size_t i = 0; i < step->node->inputs.count; i++) {
        const Input *input = &step->node->inputs.items[i];
        FeedKind kind = step->feeds[i].kind;
        bool unfed = kind == FEED_NOTHING || kind == FEED_BY_NAME;
        if (input->optional || !unfed ||
            (kind == FEED_BY_NAME && is_produced_before(check, step, input->name)))
            continue;
        error_set(check->error, step->location, "%s has no value for its required input %s",
                  step_label(check->arena, step), quote(check, input->name));
        error_hint(check->error,
                   "set it under \"values\", or give it a default in the graph or a layer");
    }
}

void validate_values(const PlanCheck *check, const Step *step) {
    LIST_EACH (const StepValue, value, &step->values)
        check_entry(check, step, value);
    LIST_EACH (const Selection, selection, &step->selections)
        check_selection(check, selection, selection->from);
    Reads reads = step_reads(check->arena, step);
    LIST_EACH (const Read, read, &reads)
        check_read(check, step, read);
    if (step->role != STEP_MUTATION)
        check_required_inputs(check, step);
}
