/* edit.h: turns values for sites into a case. It adds the parents and siblings that a value needs,
 * writes parameters in their style, and takes the mode from the bytes that would be sent. */
#ifndef AAT_FUZZ_FAMILIES_VARY_EDIT_H
#define AAT_FUZZ_FAMILIES_VARY_EDIT_H

#include "fuzz/families/vary/settle.h"

typedef struct {
    const Site *site;
    const Value *value; /* NULL leaves the site out */
    bool verbatim;      /* `value` is a piece of a JSON body, as text */
    const Site *source; /* if set, the site gets whatever this one holds when the case is sent */
} Edit;

typedef LIST(Edit) Edits;

/* Whether one request can hold values for both: neither is in the other, and they do not lie in
 * different alternatives of one choice. */
bool sites_are_compatible(const Site *a, const Site *b);

/* Sets the case's `patches`, and its `mode` as case_settle does. False if the request cannot carry
 * the edits. A case that needed anything made up is never positive. */
bool edits_make_case(Arena *arena, const Survey *survey, const Edits *edits, Case *made);

#endif
