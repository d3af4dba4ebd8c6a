/* readback_compare.h: compares what was read with what was there before, or with what was sent.
 * Pure. */
#ifndef AAT_FUZZ_PROBES_READBACK_COMPARE_H
#define AAT_FUZZ_PROBES_READBACK_COMPARE_H

#include "data/value.h"

/* The path of the first place where `after` differs from `before` and `again` agrees with `after`,
 * or NULL. Timestamps are passed over, since a clock may tick between any two reads. */
const char *readback_difference(Arena *arena, const Value *before, const Value *after,
                                const Value *again);

/* "cut", "rounded" or "garbled" if `read` is such a version of `sent`, else NULL. Trimming, a
 * change of case and a wholly different value are none of these. */
const char *readback_damage(Arena *arena, const Value *sent, const Value *read);

/* Looks at the members named `key` at any depth of `body`. Gives the damaged one, with its
 * `damage`, unless another holds `sent` whole or `before` has the same already. */
const Value *readback_find_damaged(Arena *arena, const Value *body, const Value *before, String key,
                                   const Value *sent, const char **damage);

#endif
