/* select.h: picks one element of an earlier step's array output, and reads its fields. */
#ifndef AAT_FLOW_SELECT_H
#define AAT_FLOW_SELECT_H

#include "flow/context.h"

typedef struct {
    const Selection *selection;
    const StepResult *source;
    const char *output;
    const Value *element; /* NULL if the source did not produce the output */

    /* For the record. */
    const Predicate *filter; /* expanded */
    size_t source_size, filtered_size, index, ties;
    const Value *sort_value;
} Pick;

/* The output that `reference` names, or NULL if its step did not produce it. False if that step has
 * no outputs at all. */
bool read_output(const StepContext *context, const StepReference *reference,
                 const StepResult **source, const Value **value, Error *error);

bool selection_pick(const StepContext *context, const Selection *selection,
                    const StepReference *from, Pick *pick, Error *error);

/* The field of the picked element, or all of it if `field` is NULL. Adds the pick to the step's
 * record under `input`. NULL on failure. */
const Value *pick_read(const StepContext *context, const Pick *pick, const char *field,
                       const char *input, Error *error);

#endif
