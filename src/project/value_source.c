#include "project/value_source.h"

#include "data/number.h"

static const char *const strategy_names[] = {"",    "first", "last",  "index", "random",
                                             "min", "max",   "match", NULL};
static const char *const tie_names[] = {"", "first", "fail", NULL};

const char *selection_strategy_name(SelectionStrategy strategy) {
    return strategy_names[strategy];
}

const char *tie_policy_name(TiePolicy policy) {
    return tie_names[policy];
}

static bool decode_choice_of(Decoder *decoder, const Value *value, const char *const *choices,
                             void *target) {
    Decoder inner = *decoder;
    inner.field = &(Field){.detail = choices};
    return decode_choice(&inner, value, target);
}

bool decode_selection_strategy(Decoder *decoder, const Value *value, void *target) {
    return decode_choice_of(decoder, value, strategy_names, target);
}

bool decode_tie_policy(Decoder *decoder, const Value *value, void *target) {
    return decode_choice_of(decoder, value, tie_names, target);
}

bool step_reference_parse(Arena *arena, const char *text, Location location,
                          StepReference *reference) {
    String step, name;
    if (!string_cut(string_of(text), '.', &step, &name) || !step.length || !name.length)
        return false;
    *reference =
        (StepReference){string_to_text(arena, step), string_to_text(arena, name), location};
    return true;
}

const char *step_reference_text(Arena *arena, const StepReference *reference) {
    return reference->name ? text_format(arena, "%s.%s", reference->step, reference->name)
                           : reference->step;
}

bool decode_step_reference(Decoder *decoder, const Value *value, void *target) {
    const char *text = NULL;
    if (!decode_filled_text(decoder, value, &text))
        return false;
    if (!text || step_reference_parse(decoder->arena, text, value->location, target))
        return true;
    bool is_input = text_equal(decoder->key, "fromInput");
    return decode_mismatch(decoder, value,
                           is_input ? "written as step.input" : "written as step.output");
}

static bool decode_selection_reference(Decoder *decoder, const Value *value, void *target) {
    const char *text = NULL;
    if (!decode_filled_text(decoder, value, &text))
        return false;
    if (text && !step_reference_parse(decoder->arena, text, value->location, target))
        *(StepReference *)target = (StepReference){.step = text, .location = value->location};
    return true;
}

#define SELECTION_FIELDS                                                                           \
    {"strategy", decode_selection_strategy, offsetof(Selection, strategy)},                        \
        {"filter", decode_expanded_predicate, offsetof(Selection, filter)},                        \
        {"sortField", decode_filled_text, offsetof(Selection, sort_field)},                        \
        {"index", decode_count, offsetof(Selection, index)},                                       \
        {"onTie", decode_tie_policy, offsetof(Selection, on_tie)},                                 \
        FIELD_LOCATION(Selection, location)

static const Shape select_shape = SHAPE(Selection, "a select block", SELECTION_FIELDS,
                                        {"field", decode_filled_text, offsetof(Selection, field)});

static const Shape named_selection_shape =
    SHAPE(Selection, "a selection", SELECTION_FIELDS,
          {"from", decode_step_reference, offsetof(Selection, from), FIELD_REQUIRED});

bool decode_named_selections(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Selections *selections = target;
    Value *sorted = value_copy_shallow(decoder->arena, value);
    value_sort_members(sorted);
    bool good = true;
    VALUE_EACH_MEMBER (member, sorted) {
        Selection selection = {.name = string_to_text(decoder->arena, member->key)};
        good &= decode_shape(decoder, member->value, &named_selection_shape, &selection);
        LIST_PUSH(decoder->arena, selections, selection);
    }
    return good;
}

SelectionStrategy selection_strategy(const Selection *selection) {
    if (selection->strategy != STRATEGY_UNSET)
        return selection->strategy;
    return !selection->name && selection->filter ? STRATEGY_MATCH : STRATEGY_FIRST;
}

const char *selection_compared_field(const Selection *selection) {
    return selection->sort_field ? selection->sort_field : selection->field;
}

bool selection_check(const Selection *selection, Error *error) {
    SelectionStrategy strategy = selection_strategy(selection);
    bool compares = strategy == STRATEGY_MIN || strategy == STRATEGY_MAX;
    if (strategy == STRATEGY_MATCH && !selection->filter)
        return error_set(error, selection->location, "the strategy match needs a filter");
    if (compares && !selection_compared_field(selection))
        return error_set(error, selection->location, "the strategy %s needs a sortField to compare",
                         strategy_names[strategy]);
    if (!compares && selection->on_tie != TIE_UNSET)
        return error_set(error, selection->location,
                         "onTie goes only with the strategies min and max, not with %s",
                         strategy_names[strategy]);
    return true;
}

static bool decode_pool(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_list(decoder, value))
        return false;
    Literals *pool = target;
    VALUE_EACH_ITEM (item, value)
        LIST_PUSH(decoder->arena, pool, (Literal){.written = item});
    return true;
}

static bool decode_pool_strategy(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_scalar(decoder, value))
        return false;
    bool is_sequential = value_is_text(value, "sequential");
    *(PoolStrategy *)target = is_sequential ? POOL_SEQUENTIAL : POOL_RANDOM;
    if (!is_sequential && !value_is_text(value, "random")) {
        error_warn(decoder->error, value->location, "unknown poolStrategy %s is read as random",
                   string_quote(decoder->arena, value_spelling(value)));
        error_hint(decoder->error, "write random or sequential");
    }
    return true;
}

#define DEFAULT_FIELDS                                                                             \
    {"value", decode_any, offsetof(ValueSource, literal.written)},                                 \
        {"pool", decode_pool, offsetof(ValueSource, pool)},                                        \
        {"poolRef", decode_filled_text, offsetof(ValueSource, pool_ref)},                          \
        {"poolStrategy", decode_pool_strategy, offsetof(ValueSource, pool_strategy)},              \
        {"constraint", decode_predicate, offsetof(ValueSource, constraint)},                       \
        {"from", decode_step_reference, offsetof(ValueSource, from)},                              \
        {"select", decode_pointer, offsetof(ValueSource, select), .detail = &select_shape},        \
        {"fromResolved", decode_filled_text, offsetof(ValueSource, from_resolved)},                \
        FIELD_LOCATION(ValueSource, location)

static const Shape default_shape =
    SHAPE(ValueSource, "a default (a literal mapping goes under \"value\")", DEFAULT_FIELDS);

static const Shape step_value_shape =
    SHAPE(ValueSource, "a step value (a literal mapping goes under \"value\")", DEFAULT_FIELDS,
          {"default", decode_any, offsetof(ValueSource, literal.written)},
          {"fromSelection", decode_selection_reference, offsetof(ValueSource, from_selection)},
          {"fromInput", decode_step_reference, offsetof(ValueSource, from_input)},
          {"raw", decode_boolean, offsetof(ValueSource, raw)},
          {"locked", decode_boolean, offsetof(ValueSource, locked)});

bool literal_compile(Arena *arena, const Value *written, Literal *literal, Error *error) {
    *literal = (Literal){.written = written};
    if (!expression_occurs_in(written))
        return true;
    literal->expression = expression_compile(arena, written, error);
    return literal->expression != NULL;
}

static void compile_literals(Arena *arena, ValueSource *source, Error *error) {
    if (!source->raw)
        literal_compile(arena, source->literal.written, &source->literal, error);
    LIST_EACH (Literal, candidate, &source->pool)
        literal_compile(arena, candidate->written, candidate, error);
}

static size_t count_references(const ValueSource *source) {
    return (size_t)(source->from.step != NULL) + (source->from_selection.step != NULL) +
           (source->from_resolved != NULL) + (source->from_input.step != NULL);
}

static bool has_pool(const ValueSource *source) {
    return source->pool.count > 0 || source->pool_ref;
}

/* Why the keys cannot stand together, or NULL. */
static const char *find_clash(const ValueSource *source) {
    bool has_others = count_references(source) > 1 || source->literal.written || has_pool(source);
    if (source->from_resolved && has_others)
        return "fromResolved cannot go with another reference, a literal or a pool";
    if (source->from_input.step && has_others)
        return "fromInput cannot go with another reference, a literal or a pool";
    if (source->from_selection.step && (source->from.step || source->select))
        return "fromSelection cannot go with from or select";
    if (source->raw && (has_pool(source) || count_references(source) || source->constraint))
        return "raw cannot go with a pool, a reference or a constraint";
    if (source->raw && !source->literal.written)
        return "raw needs a literal value";
    return NULL;
}

/* Reads any form, and checks what is wrong in every context. */
static bool decode_form(Decoder *decoder, const Value *value, const Shape *shape, bool list_is_pool,
                        ValueSource *source) {
    source->location = value_location(value);
    if (value_is(value, VALUE_ARRAY) && list_is_pool)
        return decode_pool(decoder, value, &source->pool);
    if (!value_is(value, VALUE_OBJECT)) {
        source->literal.written = value_is_unset(value) ? NULL : value;
        return true;
    }
    bool good = decode_shape(decoder, value, shape, source);
    if (source->pool.count && source->pool_ref)
        return error_set(decoder->error, decode_key_location(value, "poolRef"),
                         "pool and poolRef cannot go together");
    return good;
}

bool decode_step_value(Decoder *decoder, const Value *value, void *target) {
    ValueSource *source = target;
    Error *error = decoder->error;
    size_t errors_before = error->error_count;
    if (!decode_form(decoder, value, &step_value_shape, false, source))
        return false;
    if (!value_is_unset(value_get(value, "value")) && !value_is_unset(value_get(value, "default")))
        error_set(error, decode_key_location(value, "default"),
                  "value and default mean the same, so only one may be given");
    if (find_clash(source))
        error_set(error, source->location, "%s", find_clash(source));
    compile_literals(decoder->arena, source, error);
    return error->error_count == errors_before;
}

/* A default that no plan takes does no harm, so its flaws wait for the plan that does. */
static bool decode_shared_value(Decoder *decoder, const Value *value, bool list_is_pool,
                                ValueSource *source) {
    if (!decode_form(decoder, value, &default_shape, list_is_pool, source))
        return false;
    Error flaws = {.arena = decoder->arena};
    if (find_clash(source))
        error_set(&flaws, source->location, "%s", find_clash(source));
    compile_literals(decoder->arena, source, &flaws);
    LIST_EACH (const Problem, flaw, &flaws.problems) {
        error_note(decoder->error, flaw->location, "%s", flaw->message);
        if (flaw->hint)
            error_hint(decoder->error, "%s", flaw->hint);
        if (!source->defect)
            source->defect = flaw->message;
    }
    return true;
}

bool decode_default_value(Decoder *decoder, const Value *value, void *target) {
    ((ValueSource *)target)->origin = ORIGIN_GRAPH;
    return decode_shared_value(decoder, value, true, target);
}

bool decode_inject_value(Decoder *decoder, const Value *value, void *target) {
    return decode_shared_value(decoder, value, false, target);
}

bool value_source_has_source(const ValueSource *source) {
    return source->literal.written || has_pool(source) || count_references(source) > 0;
}

bool value_source_is_plain_literal(const ValueSource *source) {
    return source->literal.written && !has_pool(source) && count_references(source) == 0 &&
           !source->select && !source->constraint;
}

static bool check_literal(const Value *written, const DataType *type, const char *subject,
                          Error *error) {
    if (!error)
        return !type_misfit(type, written);
    if (type && type->kind == TYPE_INTEGER && value_is(written, VALUE_NUMBER) &&
        !number_is_whole(written->text))
        error_warn(error, written->location, "%s is an integer, so %s is sent as %s", subject,
                   string_printable(error->arena, written->text),
                   string_printable(error->arena, number_truncate(error->arena, written->text)));
    return type_check_shape(type, written, subject, error);
}

bool value_source_check_shape(const ValueSource *source, const DataType *type, const char *subject,
                              Error *error) {
    if (source->raw)
        return true;
    bool good = check_literal(source->literal.written, type, subject, error);
    LIST_EACH (const Literal, candidate, &source->pool) {
        if (check_literal(candidate->written, type, subject, error))
            continue;
        if (error && type->kind == TYPE_ARRAY && !value_is(candidate->written, VALUE_ARRAY))
            error_hint(error, "this list is a pool to pick from; a literal list is {value: [...]}");
        return false;
    }
    return good;
}
