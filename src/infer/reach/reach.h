/* reach.h: finds, by trying, a call that works for each chosen operation, and the call that undoes
 * each one that makes something. What it makes on the way is removed before it returns. */
#ifndef AAT_INFER_REACH_REACH_H
#define AAT_INFER_REACH_REACH_H

#include "infer/reach/setups.h"

/* What is known of one operation. */
typedef struct {
    bool reached;
    const Call *call; /* the one that works; else the most promising; NULL if none was safe */
    Answer answer;    /* to that call; its `excerpt` says why, if none was sent */
    size_t tries;
    const Operation *lacks; /* the maker, not reached, of an ID that it was refused without */

    const Call *variant; /* of `call`, if another operation was tried with one */
    const Call *undo;    /* removes what either makes; or NULL */
    size_t leftovers;    /* what it made, and could not be removed */
} Discovery;

typedef struct {
    bool has_credential;
    size_t requests;   /* stop after this many; 0 for no limit */
    Duration deadline; /* a reading of clock_monotonic, or 0 */
    const Reporter *reporter;
} ReachOptions;

typedef struct {
    const Catalog *catalog;
    Discovery *discoveries; /* by Operation.index */
} Reach;

/* Fails if the server cannot be reached or refuses the credential; `reach` is filled even so. An
 * interrupt or the end of the budget only cuts it short. */
bool reach_run(Setups *setups, const Catalog *catalog, const ReachOptions *options, Reach *reach,
               Error *error);

/* Whether something in the setup of a reached operation has an undo. */
bool reach_removes_parent(Arena *arena, const Reach *reach, const Operation *operation);

/* Whether each success leaves something behind that cleanup will not remove. */
bool reach_leaves_behind(Arena *arena, const Reach *reach, const Operation *operation);

#endif
