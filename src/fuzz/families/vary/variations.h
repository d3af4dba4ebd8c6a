/* variations.h: the values worth trying at one site. */
#ifndef AAT_FUZZ_FAMILIES_VARY_VARIATIONS_H
#define AAT_FUZZ_FAMILIES_VARY_VARIATIONS_H

#include "fuzz/families/vary/edit.h"

/* What the API is expected to make of a value, from the most welcome to the least. */
typedef enum {
    VARIATION_NAMED,     /* the schema names it as allowed: a member, a bound */
    VARIATION_PLAUSIBLE, /* a real client might send it */
    VARIATION_ODD,       /* nothing forbids it */
    VARIATION_FORBIDDEN,
} VariationKind;

typedef struct {
    const char *name;
    VariationKind kind;
    CaseRank rank;
    Edit edit;
} Variation;

typedef LIST(Variation) Variations;

/* No two have the same value, and none names a real host. A site that is guarded gets only values
 * that name no resource. */
Variations site_variations(Arena *arena, const Survey *survey, const Site *site);

#endif
