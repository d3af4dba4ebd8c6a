/* lanes.h: runs plain blocking code on several threads. Every call has threads of its own, so
 * one may be nested in another. */
#ifndef AAT_BASE_LANES_H
#define AAT_BASE_LANES_H

#include <stddef.h>

/* Calls `work(state, lane)` for each lane below `count`, all at once, and waits for them. Lane 0
 * runs on the caller's thread. A lane whose thread cannot be started runs there too, afterwards. */
void lanes_run(size_t count, void (*work)(void *state, size_t lane), void *state);

#endif
