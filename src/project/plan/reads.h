/* reads.h: the places where one step names another. */
#ifndef AAT_PROJECT_PLAN_READS_H
#define AAT_PROJECT_PLAN_READS_H

#include "project/plan/step.h"

typedef enum {
    READ_OUTPUT,     /* `from`, of a value or a named selection */
    READ_INPUT,      /* `fromInput` */
    READ_EXPRESSION, /* {{step.output}} */
} ReadKind;

typedef struct {
    ReadKind kind;
    StepReference reference; /* as written: see step_target */
    const StepValue *value;  /* the entry that holds it, or NULL */
} Read;

typedef LIST(Read) Reads;

/* Appends those of one entry. */
void reads_add_value(Arena *arena, const StepValue *value, Reads *reads);

/* Those of its values, selections, assertions and `repeat`; not of its mutations. */
Reads step_reads(Arena *arena, const Step *step);

/* Renames the steps in `dependsOn`, `from` and `fromInput`. The step must own its lists
 * (step_copy). */
void step_rename_references(Step *step, StepRenamer *rename, void *state);

/* Rewrites the text of each {{step.output}}. The new IDs must be ones that an expression can spell.
 * The step must be freshly decoded, since its assertions and mutations change in place. */
void step_rename_expressions(Arena *arena, Step *step, StepRenamer *rename, void *state,
                             Error *error);
void source_rename_expressions(Arena *arena, ValueSource *source, StepRenamer *rename, void *state,
                               Error *error);

#endif
