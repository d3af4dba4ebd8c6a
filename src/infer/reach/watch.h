/* watch.h: looks at the server before and after the run's writes, because a guess about what a
 * write does can be wrong. It sees only what the API's own reads show. */
#ifndef AAT_INFER_REACH_WATCH_H
#define AAT_INFER_REACH_WATCH_H

#include "infer/reach/setups.h"
#include "operation/catalog.h"

/* A write after which the server refused, throttled or read differently. */
typedef struct {
    const Operation *operation;
    const char *reason;
    bool is_undone;
    bool turns_away; /* the server refused or throttled after it */
} Harm;

typedef struct Snapshot Snapshot;

/* Start with `Watch watch = {.setups = setups};`. */
typedef struct {
    Setups *setups;
    LIST(Snapshot *) snapshots;
    LIST(Harm) harms;
    bool is_disposable;  /* then only a server that turns the run away has been harmed */
    bool was_read_since; /* by watch_read_now, so strays may have gone since watch_conclude */

    /* Set by watch_conclude. */
    size_t compared;
    const char *lockout; /* a read that worked at first, and what it gets for its credential now */
} Watch;

/* Keeps the answer to a read that needs no setup of the run's own, to compare later ones with. */
void watch_add(Watch *watch, const Call *read, const Answer *answer, Duration took);

/* The body that a read first gave; NULL if it is not watched or gave none. */
const Value *watch_first_body(const Watch *watch, const Operation *read);

/* For a listing that was a 404 while it was empty: the write that it has answered since; or NULL.
 */
const Operation *watch_filler_of(const Watch *watch, const Operation *read);

/* Repeats a few reads after a write has succeeded. If they show harm, it undoes the write as far as
 * it can, has the ledger ban the operation, and returns the reason. Else NULL. */
const char *watch_after_write(Watch *watch, const Call *write, const Answer *answer);

/* For when the server has begun to turn requests away: removes what the run made that could be the
 * reason. Returns whether that helped. No other request may be under way. */
bool watch_recover(Watch *watch, const Catalog *catalog, Client *client);

/* A refusal may blame, by its mark, something else that the search has made: "lock aatx1 is in the
 * way". Removes what its operation made, and returns whether there was any. */
bool watch_clear_way(Watch *watch, const Call *call, const Answer *refusal);

/* Reads everything once more. A line for each read that differs from the first time. A second call
 * repeats, if watch_read_now has been asked for since, the reads that showed the run's entries. */
NameList watch_conclude(Watch *watch);

/* Whether watch_conclude found entries of the run's in that listing. */
bool watch_shows_additions(const Watch *watch, const Operation *read);

/* What a watched read shows at present; NULL if it fails. */
const Value *watch_read_now(Arena *arena, Watch *watch, const Operation *read);

#endif
