#include "flow/select.h"

#include "data/json.h"
#include "data/number.h"

/* A field of an element, tried as a key and then as a path. */
typedef struct {
    const char *name;
    const JsonPath *path; /* NULL if the name is no valid path */
} FieldReader;

typedef LIST(const Value *) Elements;

bool read_output(const StepContext *context, const StepReference *reference,
                 const StepResult **source, const Value **value, Error *error) {
    *source = scope_find(context->scope, reference->step);
    if (!*source || !(*source)->has_outputs)
        return error_fail(error, "step %s has no outputs",
                          text_quote(error->arena, reference->step));
    *value = value_get((*source)->last.outputs, reference->name);
    return true;
}

static FieldReader field_reader(Arena *arena, const Pick *pick, const char *name) {
    const Node *node = pick->source->step->node;
    const ExtractRule *rule = node->template ? template_rule(node->template, pick->output) : NULL;
    const Output *output = node_output(node, pick->output);
    const ElementField *declared = output ? output_element_field(output, name) : NULL;
    if (declared && !(rule && rule->fields))
        name = declared->path;
    Error ignored = {.arena = arena};
    return (FieldReader){name, json_path_compile(arena, string_of(name), JSON_PATH_AS_WRITTEN,
                                                 NO_LOCATION, &ignored)};
}

static const Value *read_field(Arena *arena, const FieldReader *reader, const Value *element,
                               Error *error) {
    const Value *value = value_get(element, reader->name);
    if (!value && reader->path)
        value = json_path_get(arena, reader->path, element);
    if (!value)
        error_fail(error, "an element has no field %s", text_quote(error->arena, reader->name));
    return value;
}

static bool filter_elements(Arena *arena, const Pick *pick, const Value *array, Elements *kept,
                            Error *error) {
    bool wants_one = selection_strategy(pick->selection) == STRATEGY_MATCH;
    for (size_t i = 0; i < array->count; i++) {
        bool holds = true;
        size_t first = error->problems.count;
        if (pick->filter && !predicate_test(pick->filter, array->items[i], &holds, error)) {
            /* `match` needs nothing past its first match; the rest is only counted. */
            if (!wants_one || kept->count == 0)
                return error_wrap(error, first, NO_LOCATION, "filter on element %zu", i);
            error_truncate(error, first);
        } else if (holds) {
            LIST_PUSH(arena, kept, array->items[i]);
        }
    }
    if (kept->count > 0)
        return true;
    if (array->count == 0)
        return error_fail(error, "the list is empty");
    return error_fail(error, "none of its %zu elements matches the filter %s", array->count,
                      string_quote(error->arena, predicate_text(pick->filter)));
}

static bool is_numeric(const Value *value) {
    return value->kind == VALUE_NUMBER ||
           (value->kind == VALUE_STRING &&
            (number_is_decimal(value->text) || number_is_valid(value->text)));
}

static bool pick_extreme(const StepContext *context, const Elements *elements, int direction,
                         Pick *pick, Error *error) {
    Arena *arena = context->arena;
    const char *field = selection_compared_field(pick->selection);
    FieldReader reader = field_reader(arena, pick, field);
    for (size_t i = 0; i < elements->count; i++) {
        const Value *value = read_field(arena, &reader, elements->items[i], error);
        if (!value)
            return false;
        if (!is_numeric(value))
            return error_fail(error, "field %s is %s, which is not a number",
                              text_quote(arena, field),
                              string_printable(arena, json_encode(arena, value)));
        int order = i == 0 ? 1 : number_compare(value->text, pick->sort_value->text) * direction;
        pick->ties = order > 0 ? 1 : pick->ties + (order == 0);
        if (order > 0) {
            pick->index = i;
            pick->sort_value = value;
        }
    }
    if (pick->ties == 1 || pick->selection->on_tie == TIE_FIRST)
        return true;
    const char *tie =
        text_format(arena, "%zu elements of %s.%s tie for the %s %s (%s)", pick->ties,
                    pick->source->step->id, pick->output, direction > 0 ? "max" : "min", field,
                    string_to_text(arena, pick->sort_value->text));
    if (pick->selection->on_tie == TIE_FAIL)
        return error_fail(error, "%s, and onTie is fail", tie);
    names_add_unique(arena, &context->result->warnings,
                     text_format(arena, "%s; took the first (onTie: first silences this)", tie));
    return true;
}

static void pick_at_random(const StepContext *context, const Elements *elements, Pick *pick) {
    /* Selections that agree in all of this draw the same element. */
    const Selection *selection = pick->selection;
    String filter = pick->filter ? predicate_text(pick->filter) : STRING("");
    String key = string_format(context->arena, "%s.%s %lld ", pick->source->step->id, pick->output,
                               (long long)selection->index);
    Random random = step_random(context, string_concat(context->arena, key, filter));
    pick->index = random_below(&random, elements->count);
    flow_note_seed_used(context->flow);
}

static bool pick_index(const StepContext *context, const Elements *elements, Pick *pick,
                       Error *error) {
    switch (selection_strategy(pick->selection)) {
    case STRATEGY_UNSET:
    case STRATEGY_FIRST:
    case STRATEGY_MATCH:
        return true;
    case STRATEGY_LAST:
        pick->index = elements->count - 1;
        return true;
    case STRATEGY_INDEX:
        pick->index = (size_t)pick->selection->index;
        return pick->index < elements->count ||
               error_fail(error, "index %zu is out of range: there are %zu elements", pick->index,
                          elements->count);
    case STRATEGY_RANDOM:
        pick_at_random(context, elements, pick);
        return true;
    case STRATEGY_MIN:
        return pick_extreme(context, elements, -1, pick, error);
    case STRATEGY_MAX:
        return pick_extreme(context, elements, 1, pick, error);
    }
    return true;
}

static bool pick_from(const StepContext *context, const Value *array, Pick *pick, Error *error) {
    if (array->kind != VALUE_ARRAY)
        return error_fail(error, "it is %s, not a list", value_describe(array));
    if (pick->selection->filter) {
        ExpressionScope without_inputs = context->expressions;
        without_inputs.inputs = NULL;
        pick->filter =
            predicate_expand(context->arena, pick->selection->filter, &without_inputs, error);
        if (!pick->filter)
            return false;
    }
    Elements elements = {0};
    if (!filter_elements(context->arena, pick, array, &elements, error) ||
        !pick_index(context, &elements, pick, error))
        return false;
    pick->source_size = array->count;
    pick->filtered_size = elements.count;
    pick->element = elements.items[pick->index];
    return true;
}

bool selection_pick(const StepContext *context, const Selection *selection,
                    const StepReference *from, Pick *pick, Error *error) {
    *pick = (Pick){.selection = selection, .output = from->name};
    const Value *array = NULL;
    if (!read_output(context, from, &pick->source, &array, error))
        return false;
    size_t first = error->problems.count;
    return !array || pick_from(context, array, pick, error) ||
           error_wrap(error, first, NO_LOCATION, "selecting from %s.%s", from->step, from->name);
}

static SelectionRecord pick_record(const Pick *pick, const char *field, const char *input) {
    const Selection *selection = pick->selection;
    return (SelectionRecord){
        .input_name = input,
        .source_node = pick->source->id,
        .source_field = pick->output,
        .source_size = (int64_t)pick->source_size,
        .filter_expr = pick->filter ? predicate_text(pick->filter) : STRING(""),
        .filtered_size = (int64_t)pick->filtered_size,
        .strategy = selection_strategy_name(selection_strategy(selection)),
        .selected_index = (int64_t)pick->index,
        .selection_name = selection->name,
        .field = field,
        .sort_field = pick->sort_value ? selection_compared_field(selection) : NULL,
        .sort_value = pick->sort_value,
        .ties = pick->ties > 1 ? (int64_t)pick->ties : 0,
        .on_tie = tie_policy_name(selection->on_tie)};
}

const Value *pick_read(const StepContext *context, const Pick *pick, const char *field,
                       const char *input, Error *error) {
    Arena *arena = context->arena;
    LIST_PUSH(arena, &context->result->selections, pick_record(pick, field, input));
    if (!field)
        return pick->element;
    FieldReader reader = field_reader(arena, pick, field);
    return read_field(arena, &reader, pick->element, error);
}
