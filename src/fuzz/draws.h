/* draws.h: a target's endless random cases. Call these under the lanes' lock.
 *
 * What they are drawn from is large, and most targets of a large API never come to them. So that is
 * worked out at the first draw, and only the first few megabytes of it are kept for good. */
#ifndef AAT_FUZZ_DRAWS_H
#define AAT_FUZZ_DRAWS_H

#include "fuzz/target.h"

/* Makes the case `random.<index>`, which borrows nothing. False if the request has nothing to vary.
 * `kept_bytes` starts at 0, and is shared by the targets. */
bool draws_make(Arena *arena, Target *target, uint64_t index, size_t *kept_bytes, Case *drawn);

/* Says that no more will be drawn for a while. */
void draws_pause(Target *target);

#endif
