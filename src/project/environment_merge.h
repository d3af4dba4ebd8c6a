/* environment_merge.h: stacking environment blocks and filling in their variables. Both work on
 * the blocks as written, before they are decoded. */
#ifndef AAT_PROJECT_ENVIRONMENT_MERGE_H
#define AAT_PROJECT_ENVIRONMENT_MERGE_H

#include "project/decode.h"

typedef LIST(const Value *) BlockStack;

/* Lays each block on those before it. Any of them may be NULL. */
const Value *environment_merge(Arena *arena, const BlockStack *blocks);

/* Adds to `names` each variable that `block` declares or mentions. */
void environment_note_variables(Arena *arena, const Value *block, Map *names);

/* Replaces ${name} in every string, from `flags` (a Map of `const char *`) or else the block's own
 * `vars`. NULL if any is left. */
const Value *environment_substitute(Arena *arena, const Value *block, const Map *flags,
                                    Error *error);

#endif
