/* save.h: writes a case as a plan that sends it again. */
#ifndef AAT_FUZZ_SAVE_H
#define AAT_FUZZ_SAVE_H

#include "fuzz/target.h"

typedef struct {
    const Target *target;
    Case fuzz_case;    /* with `found` set */
    const char *later; /* the ID of the step that broke after it; or NULL */
} Regression;

/* Writes the plan as it ran, with a block that pins the one case, and returns its path. NULL if the
 * target is no step of the written plan, or the file cannot be written. */
const char *regression_save(Arena *arena, const Regression *regression, const char *directory,
                            Error *error);

#endif
