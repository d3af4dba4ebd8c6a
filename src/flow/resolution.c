#include "flow/resolution.h"

ResolutionRecord resolution_record(Arena *arena, const Resolution *resolution) {
    const ValueSource *source = resolution->value_source;
    ResolutionRecord record = {
        .input_name = resolution->input->name,
        .source = resolution->source,
        .raw_value = value_is_unset(resolution->raw) ? NULL : resolution->raw,
        .final_value = value_is_unset(resolution->final) ? NULL : resolution->final,
        .from_step = resolution->from_step,
        .from_output = resolution->from_output,
        .from_input = resolution->from_input,
        .constraint_tested = resolution->constraint_tested,
        .constraint_ok = resolution->constraint_held,
        .tried = resolution->tried,
        .error = resolution->error,
        .layer = source ? source->layer : NULL};
    if (resolution->literal && resolution->literal->expression)
        record.expression = value_to_text(arena, resolution->literal->written);
    if (resolution->constraint_tested)
        record.constraint = predicate_text(source->constraint);
    if (resolution->pool_size > 0) {
        record.pool_index = resolution->final ? (int64_t)resolution->pool_index : 0;
        record.pool_size = (int64_t)resolution->pool_size;
        record.pool_ref = source->pool_ref;
    }
    return record;
}
