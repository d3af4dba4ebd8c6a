/* merge.h: puts the values of several cases into one request. Most odd but allowed values
 * are simply accepted, and one answer can say so for all of them. Pure. */
#ifndef AAT_FUZZ_MERGE_H
#define AAT_FUZZ_MERGE_H

#include "lang/layout.h"
#include "model/case.h"

/* The patches that do what the case does; empty unless it gives one field a value that is not
 * forbidden. */
Patches merge_patches_of(Arena *arena, const Layout *layout, const Case *fuzz_case);

/* Appends `more`, unless it touches a field that `merged` has a value for. */
bool merge_into(Arena *arena, Patches *merged, const Patches *more);

#endif
