/* fuzz_block.h: the `fuzz:` block of a step, which has the step fuzzed on every run. */
#ifndef AAT_PROJECT_PLAN_FUZZ_BLOCK_H
#define AAT_PROJECT_PLAN_FUZZ_BLOCK_H

#include "model/case.h"
#include "project/plan/step.h"

/* A key that is not written leaves its field zero. */
struct FuzzBlock {
    ModeSet modes;
    NameList inputs, skip, only;
    int64_t cap; /* `cases`; 0 for all */
    FuzzScope scope;
    _Atomic FindingSet fail; /* a target's own may grow while lanes read it */
    bool has_fail;           /* `fail` is written, even as an empty list */
    StatusPatterns accept;
    Cases pinned;
    FamilySet with;
    const char *readback; /* a node's name */

    const Value *written; /* for locations; NULL if no file holds it */
};

Decode decode_fuzz_block; /* const FuzzBlock * */

/* What decode_fuzz_block reads back. */
Value *fuzz_block_encode(Arena *arena, const FuzzBlock *block);

/* Whether the generator adds cases to the pinned ones, for a step that no flag names. */
bool fuzz_block_generates(const FuzzBlock *block);

#endif
