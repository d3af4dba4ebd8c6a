/* footprint.h: the fields that a case edits, in the form that tells causes apart. Two cases that
 * get the same error have the same cause if their footprints agree. Pure. */
#ifndef AAT_FUZZ_CAUSES_FOOTPRINT_H
#define AAT_FUZZ_CAUSES_FOOTPRINT_H

#include "lang/layout.h"
#include "model/case.h"

typedef enum {
    EDIT_VALUE,   /* gives the field a value */
    EDIT_REMOVAL, /* takes it away */
    EDIT_HOLLOW,  /* makes it an empty object, and so takes away all that was inside */
    EDIT_WHOLE,   /* makes it an object or array, any part of which may be what matters */
} FieldEditKind;

typedef struct {
    const char *field; /* as in fields.h */
    FieldEditKind kind;
    uint64_t value; /* a hash */
} FieldEdit;

typedef LIST(FieldEdit) Footprint;

/* `is_allowed` says that no value of the case is forbidden. The two ends of a range, such as `from`
 * and `to`, then count as one field: what is wrong is how they stand to each other. */
Footprint footprint_of(Arena *arena, const Layout *layout, const Case *fuzz_case, bool is_allowed);

Footprint footprint_copy(Arena *arena, const Footprint *footprint);

/* Whether `footprint` edits each field of `part`. */
bool footprint_covers(const Footprint *footprint, const Footprint *part);

/* The fields, joined by commas. */
const char *footprint_text(Arena *arena, const Footprint *footprint);

#endif
