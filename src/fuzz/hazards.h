/* hazards.h: the fields and values that set off a target's known causes. A request that holds one
 * finds nothing new, and hides what its other values would do. Pure. */
#ifndef AAT_FUZZ_HAZARDS_H
#define AAT_FUZZ_HAZARDS_H

#include "lang/layout.h"
#include "model/case.h"

typedef struct {
    NameList fields; /* as in fields.h; none if any request sets it off */
    Patches values;  /* that have done so */
    size_t hits;
} Hazard;

typedef LIST(Hazard) Hazards;

/* With this many hits, nothing more is sent to a hazard's fields. */
#define HAZARD_HIT_LIMIT 16

/* Notes that the case met a cause whose smallest case edits `blamed`. Copies what it keeps. */
void hazards_note(Arena *arena, Arena *scratch, Hazards *hazards, const Layout *layout,
                  const Case *fuzz_case, const NameList *blamed, size_t hits);

/* The most hits of any hazard that lies in these fields. */
size_t hazards_hits(const Hazards *hazards, const NameList *fields);

/* Takes the hazards out of a case of several fields. Returns whether it held one. */
bool hazards_remove(Arena *arena, const Hazards *hazards, const Layout *layout, Case *fuzz_case);

#endif
