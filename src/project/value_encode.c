/* Writes a ValueSource back as the keys that it was decoded from. */
#include "project/value_source.h"

static void add_reference(Arena *arena, Value *object, const char *key,
                          const StepReference *reference) {
    if (reference->step)
        value_add_text(arena, object, key, step_reference_text(arena, reference));
}

static void add_predicate(Arena *arena, Value *object, const char *key,
                          const Predicate *predicate) {
    if (predicate)
        value_add(arena, object, key, value_string(arena, predicate_text(predicate)));
}

const Value *selection_encode(Arena *arena, const Selection *selection) {
    Value *object = value_object(arena);
    add_reference(arena, object, "from", &selection->from);
    value_add_text(arena, object, "strategy", selection_strategy_name(selection->strategy));
    add_predicate(arena, object, "filter", selection->filter);
    value_add_text(arena, object, "field", selection->field);
    value_add_text(arena, object, "sortField", selection->sort_field);
    if (selection->index)
        value_add_integer(arena, object, "index", selection->index);
    value_add_text(arena, object, "onTie", tie_policy_name(selection->on_tie));
    return object;
}

static const Value *encode_pool(Arena *arena, const Literals *pool) {
    if (pool->count == 0)
        return NULL;
    Value *array = value_array(arena);
    LIST_EACH (const Literal, candidate, pool)
        value_push(arena, array, candidate->written);
    return array;
}

const Value *value_source_encode(Arena *arena, const ValueSource *source, ValueForm form) {
    const Value *literal = source->literal.written;
    const Value *pool = encode_pool(arena, &source->pool);
    Value *object = value_object(arena);
    value_add(arena, object, form == FORM_ARCHIVE ? "default" : "value", literal);
    value_add(arena, object, "pool", pool);
    value_add_text(arena, object, "poolRef", source->pool_ref);
    if (source->pool_strategy != POOL_UNSET)
        value_add_text(arena, object, "poolStrategy",
                       source->pool_strategy == POOL_SEQUENTIAL ? "sequential" : "random");
    add_predicate(arena, object, "constraint", source->constraint);
    add_reference(arena, object, "from", &source->from);
    if (source->select)
        value_add(arena, object, "select", selection_encode(arena, source->select));
    add_reference(arena, object, "fromSelection", &source->from_selection);
    value_add_text(arena, object, "fromResolved", source->from_resolved);
    add_reference(arena, object, "fromInput", &source->from_input);
    value_add_flag(arena, object, "raw", source->raw);
    value_add_flag(arena, object, "locked", source->locked);

    if (form == FORM_ARCHIVE || object->count != 1)
        return object;
    if (pool && form == FORM_DEFAULT)
        return pool;
    bool reads_back = literal && literal->kind != VALUE_OBJECT &&
                      (form == FORM_STEP || literal->kind != VALUE_ARRAY);
    return reads_back ? literal : object;
}
