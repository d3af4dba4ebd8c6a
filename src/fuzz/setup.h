/* setup.h: the state that one lane has built for one target: copies of setup steps, and whatever
 * its cases added. It hides the happy path's results for the steps that it holds. */
#ifndef AAT_FUZZ_SETUP_H
#define AAT_FUZZ_SETUP_H

#include "fuzz/lane.h"

/* One step that was sent, and the cleanup that it owes. */
typedef struct {
    Arena *arena;
    const StepResult *result;
    CleanupStack cleanup;
    bool visible; /* later steps read its outputs */
} SetupPart;

typedef struct Setup {
    Lane *lane;
    Target *target;
    bool is_copy;      /* else it stands for the plan's own setup */
    const bool *steps; /* that it holds copies of; the rest are the plan's own */
    Arena *arena;
    LIST(SetupPart) parts; /* in the order sent */
    Scope scope;
    CleanupStack stuck; /* what must wait until the whole copy has gone */

    /* What setup_tidy will retire. */
    StepSet changed;
    bool spoiled;

    size_t replacements; /* how often a part has been replaced while the rest was kept */
    size_t uses;         /* cases that may have changed it, and after which it was kept */

    /* What the target's resource last read as, or NULL. */
    Arena *snapshot_arena;
    const Value *snapshot;
    bool unread_refusals; /* there have been some since */
} Setup;

/* The lane's setup for a target, made on first use. It leaves any other target. */
Setup *setup_of(Lane *lane, Target *target, bool is_copy);

/* Retires and forgets the lane's setups. */
void setups_leave(Lane *lane);

/* The same, but leaves its copy with the target for the next lane, if there is room. */
void setups_park(Lane *lane);

/* Retires a silent lane's setups, and frees what its trials borrowed from them. */
void lane_end(Lane *lane);

/* Makes the target's parked copy the lane's own. Returns whether there was one. */
bool setups_take_parked(Lane *lane, Target *target);

/* The visible part for that step, or NULL. */
SetupPart *setup_part(const Setup *setup, size_t step);

/* Remembers what a step made, and whether it undid another's work. */
void setup_keep(Setup *setup, const StepResult *result, bool visible);

void setup_forget_snapshot(Setup *setup);

/* Notes that `step` may have changed the resources that it works on.  */
void setup_note_change(Setup *setup, Arena *scratch, size_t step);

/* Runs the cleanup that a part owes, ahead of its turn; hold the writes. A parent may refuse to go
 * before its children, and is then owed its cleanup still. */
CleanupTally setup_try_cleanup(Setup *setup, SetupPart *part);

/* Retires what has changed, what depends on that, and all that is not part of the target's setup.
 * It is cleaned up at once if the target's handling keeps parts, and else at the end of the run. */
void setup_tidy(Setup *setup);

/* Retires everything. */
void setup_retire(Setup *setup);

#endif
