/* call.h: one way to send an operation: which fields it fills, with what, and what must come first.
 * Calls point to the calls that they need, and a chain puts those in order. Pure. */
#ifndef AAT_INFER_REACH_CALL_H
#define AAT_INFER_REACH_CALL_H

#include "ledger/ledger.h"
#include "model/http.h"
#include "operation/answer.h"
#include "operation/operation.h"

/* Whose resource a value names. */
typedef enum {
    OWNERSHIP_OLDER, /* possibly one that was there before the run */
    OWNERSHIP_FRESH, /* none: it is long and random */
    OWNERSHIP_OURS,  /* one that the run made */
} Ownership;

typedef struct Call Call;
typedef LIST(const Call *) Calls;

typedef struct {
    const RequestField *field;
    const Value *value; /* a literal, which may hold expressions; or what `source` once gave */
    const Call *source; /* NULL for a literal */
    Locator locator;
    Ownership ownership;
    bool is_guess;        /* the locator was picked for want of a name that fits */
    bool is_called_id;    /* in the answer */
    bool needs_mark;      /* only a read that shows the mark proves it: see Leaf.is_inner */
    bool is_allowed_word; /* from a list of what the field takes, so it names no resource */
    bool is_given;        /* the user has bound the field to it */
} Fill;

typedef LIST(Fill) Fills;

/* A literal that is drawn anew each time, however short. */
bool fill_is_random(const Fill *fill);

/* The last key of its path in the source's body; NULL if it is not taken from there. */
const char *fill_member(const Fill *fill);

/* Never changed once another call points to it. */
struct Call {
    const Operation *operation;
    Fills fills;
    Calls after; /* these give it no value, but bring about a state */

    /* The call that this one is a copy of, with other sources; else itself. A node is made of each
     * origin. */
    const Call *origin;

    const char *content_type; /* what the server asked for in place of the spec's; or NULL */

    /* What it makes is not ready at once, and this is what a call that comes too early gets; else
     * 0. It shows only in later calls, so it is set late, on the origin. */
    int early_status;

    bool is_twin;    /* makes a second resource of its kind */
    bool is_variant; /* sets more flags than its operation's usual call, and replaces that */
};

/* A call of its own that starts as a copy of `call`. */
Call *call_derive(Arena *arena, const Call *call);
const Call *call_twin(Arena *arena, const Call *call);

/* NULL if the field is left out. */
const Fill *call_fill(const Call *call, const RequestField *field);

/* Whether the field, or any under it, is filled. */
bool call_sends(const Call *call, const RequestField *field);

/* Adds or replaces; and removes the field with all under it. */
void call_set(Arena *arena, Call *call, Fill fill);
void call_unset(Call *call, const RequestField *field);

/* Its sources and then `after`. A source that fills several fields is listed for each. */
Calls call_needs(Arena *arena, const Call *call);

/* The fill of its operation's subject, or NULL. */
const Fill *call_subject(const Call *call);

/* Whether a resource that the run made stands in its path, before `field` unless that is NULL. */
bool call_is_scoped(const Call *call, const RequestField *field);

/* Whether what it shows lies inside such a resource. A careless server ignores the parent, so a row
 * that was asked for by a guessed ID does not. */
bool call_looks_inside(const Call *call);

/* Whether it brings a new resource into being. */
bool call_makes(const Call *call);

/* The outermost ID in its path that names nothing, which no other change can make up for. */
const Fill *call_made_up_key(const Call *call);

/* The `early_status` of something that it needs; or 0. */
int call_early_status(Arena *arena, const Call *call);

/* Tells the ledger where its IDs come from, and which of its fields may hold older data. */
void call_declare(Ledger *ledger, const Call *call);

/* Equal for calls that would send the same after the same setup. */
const char *call_fingerprint(Arena *arena, const Call *call);

/* Calls in an order in which they can be sent, each pointing only to earlier ones. An operation
 * occurs once, twins aside, so that calls found separately come to share one setup. */
typedef Calls Chain;

/* Appends the call and whatever it needs that the chain lacks. Returns its copy in the chain. */
const Call *chain_add(Arena *arena, Chain *chain, const Call *call);
Chain chain_of(Arena *arena, const Call *call);

/* The member that stands for `call`, or NULL. */
const Call *chain_find(const Chain *chain, const Call *call);

/* Whether every member of `part` has one that stands for it, a variant only by a variant. */
bool chain_covers(const Chain *chain, const Chain *part);

static inline const Call *chain_last(const Chain *chain) {
    return chain->items[chain->count - 1];
}

#endif
