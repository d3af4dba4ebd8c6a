/* narrow.h: makes a failing case smaller, one try at a time. The caller sends the tries.
 *
 * A changed case is tried as an edge case: nobody can say that it is still forbidden, or still
 * allowed, but the spec. */
#ifndef AAT_FUZZ_NARROW_H
#define AAT_FUZZ_NARROW_H

#include "model/case.h"

typedef enum {
    TRY_SAME, /* it fails as the case did */
    TRY_ACCEPTED,
    TRY_REFUSED,
    TRY_DIFFERENT, /* any other answer */
    TRY_UNCLEAR,   /* it was not sent, or not judged */
    TRY_NO_MORE,   /* the tries are used up */
} TryResult;

typedef struct {
    Arena *arena;
    Case fuzz_case; /* the last that came back TRY_SAME */
    TryResult (*try_case)(void *state, const Case *fuzz_case);
    void *state;

    /* A shorter ID may be that of somebody's resource, which a write must not be sent to. */
    bool spares_ids;
    bool ended;
} Narrowing;

/* Drops the patches that do not matter. */
void narrow_edits(Narrowing *narrowing);

/* Drops the members and elements that do not matter. Then, if one value is left, it bisects the
 * number, the length or the characters, and returns where the failure starts, as a phrase; else
 * NULL. `usual` is a value that works in that place, or NULL. */
const char *narrow_values(Narrowing *narrowing, const Value *usual);

/* The same edit for people to read: `tags=["a"]` and then `tags.0=null` become `tags=[null]`. */
Case narrow_fold(Arena *arena, const Case *fuzz_case);

#endif
