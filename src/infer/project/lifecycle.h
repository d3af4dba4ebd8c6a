/* lifecycle.h: joins the calls of the search into the flows that are fuzzed. Pure.
 *
 * A case replays every earlier write to its resource, so a target comes straight after its own
 * setup. After it come the steps that would show what it broke: the longest series of actions on
 * that resource, and the reads of all that the flow has made. */
#ifndef AAT_INFER_PROJECT_LIFECYCLE_H
#define AAT_INFER_PROJECT_LIFECYCLE_H

#include "infer/reach/reach.h"

typedef struct {
    const char *name; /* of its main target's operation */
    Chain chain;
    Calls targets;   /* members of the chain; each chosen operation is a target once */
    bool is_refused; /* its last call, the only target, was never accepted */
} Lifecycle;

typedef LIST(Lifecycle) Lifecycles;

Lifecycles lifecycles_of(Arena *arena, const Reach *reach);

/* A sentence that names its targets. */
const char *lifecycle_title(Arena *arena, const Lifecycle *lifecycle);

/* For a lifecycle whose call `failed` did not work there: takes that out, with all that needs it.
 * Returns a lifecycle of its own for each target that goes, unless that is where it failed. */
Lifecycles lifecycle_drop(Arena *arena, const Reach *reach, Lifecycle *lifecycle,
                          const Call *failed);

#endif
