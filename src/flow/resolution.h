/* resolution.h: how one input got its value. */
#ifndef AAT_FLOW_RESOLUTION_H
#define AAT_FLOW_RESOLUTION_H

#include "model/records/step.h"
#include "project/graph.h"

/* Most fields are those of its record. */
typedef struct {
    const Input *input;
    const char *source;
    const Value *raw, *final;
    const char *from_step, *from_output, *from_input;
    bool is_extracted; /* an output that no transform has touched */
    const ValueSource *value_source;
    const Literal *literal;
    bool constraint_tested, constraint_held;
    size_t pool_index, pool_size;
    Value *tried;
    const char *error;
} Resolution;

/* It borrows from the resolution. */
ResolutionRecord resolution_record(Arena *arena, const Resolution *resolution);

#endif
