/* discovery.h: what the search for working calls is given, and what it finds. */
#ifndef AAT_INFER_REACH_DISCOVERY_H
#define AAT_INFER_REACH_DISCOVERY_H

#include "infer/reach/given.h"
#include "infer/reach/watch.h"

/* What is known of one operation. */
typedef struct {
    bool reached;
    bool is_planned;  /* an edited plan of the user's carries it out, and it is fuzzed there */
    const Call *call; /* the one that works; else the most promising; NULL if none was safe */
    Answer answer;    /* to that call; its `excerpt` says why, if none was sent */
    size_t tries;
    bool blocks;            /* a try was not answered in time, so it gets no more turns */
    const Operation *lacks; /* the maker, not reached, of an ID that it was refused without */

    const RequestField *wanted; /* for which a value from the user is likeliest to help; or NULL */

    const Call *look;    /* a read that worked when the inventory was taken */
    const Call *variant; /* of `call`, if another operation was tried with one */
    bool variant_has_helped;
    const Call *undo;             /* removes what either makes; or NULL */
    const char *skipped;          /* why it is not sent after all; or NULL */
    bool is_prepared, is_watched; /* see inventory_before_write and watch_after_write */
} Discovery;

typedef struct {
    bool has_credential;
    const char *credential_source; /* where to check it, unless it came with -H */
    bool can_log_in;               /* --user would find a way in */
    size_t requests;               /* stop after this many; 0 for no limit */
    Duration deadline;             /* a reading of clock_monotonic, or 0 */
    const Reporter *reporter;
    GivenValues given;
    Precedents precedents;
} ReachOptions;

typedef struct Explorer Explorer;

#endif
