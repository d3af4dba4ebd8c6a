#include "flow/resolution.h"

Value *resolution_record(Arena *arena, const Resolution *resolution) {
    const ValueSource *source = resolution->value_source;
    Value *record = value_object(arena);
    value_add_text(arena, record, "inputName", resolution->input->name);
    value_add_text(arena, record, "source", resolution->source);
    if (!value_is_unset(resolution->raw))
        value_add(arena, record, "rawValue", resolution->raw);
    if (!value_is_unset(resolution->final))
        value_add(arena, record, "finalValue", resolution->final);
    value_add_text(arena, record, "fromStep", resolution->from_step);
    value_add_text(arena, record, "fromOutput", resolution->from_output);
    value_add_text(arena, record, "fromInput", resolution->from_input);
    if (resolution->literal && resolution->literal->expression)
        value_add(arena, record, "expression",
                  value_string(arena, value_to_text(arena, resolution->literal->written)));
    if (resolution->constraint_tested) {
        value_add(arena, record, "constraint",
                  value_string(arena, predicate_text(source->constraint)));
        value_add(arena, record, "constraintOk", value_boolean(resolution->constraint_held));
    }
    if (resolution->pool_size > 0) {
        if (resolution->final && resolution->pool_index > 0)
            value_add_integer(arena, record, "poolIndex", (int64_t)resolution->pool_index);
        value_add_integer(arena, record, "poolSize", (int64_t)resolution->pool_size);
        value_add_text(arena, record, "poolRef", source->pool_ref);
    }
    value_add(arena, record, "tried", resolution->tried);
    value_add_text(arena, record, "error", resolution->error);
    value_add_text(arena, record, "layer", source ? source->layer : NULL);
    return record;
}
