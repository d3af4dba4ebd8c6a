/* declared.h: the cases that come from what a project declares: its inputs' types and constraints,
 * and the fields that its template writes. Pure. */
#ifndef AAT_FUZZ_DECLARED_H
#define AAT_FUZZ_DECLARED_H

#include "lang/layout.h"
#include "model/case.h"
#include "project/domain.h"
#include "project/plan/step.h"

typedef struct {
    const Step *step; /* of an instance */
    const Layout *layout;
    const Domain *domain;   /* or NULL */
    const Value *overrides; /* the values that the step's route forces, or NULL */
    Instant now;
} Declaration;

/* Positive, then negative, then edge. With `inputs`, only those get cases, wired or not; if it is
 * empty, the inputs that are not wired and the template's own fields do. */
Cases declared_cases(Arena *arena, const Declaration *declaration, const NameList *inputs);

/* Patches that set to null each body field that is the input's alone. Empty if there is none. */
Patches declared_null_patches(Arena *arena, const Layout *layout, const char *input);

/* The place of a field, as a patch names it. */
PatchPlace layout_patch_place(Place place);

#endif
