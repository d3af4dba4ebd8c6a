/* call.h: one way to send an operation: which slots it fills, with what, and what must come first.
 * Calls point to the calls that they need, and a chain puts those in order. Pure. */
#ifndef AAT_INFER_CALL_H
#define AAT_INFER_CALL_H

#include "infer/endpoint.h"
#include "model/http.h"

typedef enum {
    LOCATOR_BODY,     /* `text` is a JSON path */
    LOCATOR_HEADER,   /* `text` is its name */
    LOCATOR_LOCATION, /* the last segment of the Location header */
    LOCATOR_SENT,     /* `text` is an input of the call itself */
    LOCATOR_ENTRY,    /* `text` is the JSON path of a list that holds what its first `after` made */
} LocatorKind;

/* Where a call's answer holds a value. */
typedef struct {
    LocatorKind kind;
    const char *text;

    /* For an entry: its `field`, where its `mark` equals what the maker was sent as `input`. */
    const char *field, *mark, *input;
} Locator;

/* What came of sending a call. */
typedef struct Answer {
    int status;        /* 0 without a response */
    bool succeeded;    /* a 2xx with no error in its body */
    bool setup_failed; /* the call itself was not sent */
    const Value *inputs, *body;
    Headers headers;
    const char *excerpt;   /* of a failure: the status and what the API said, on one line */
    const char *complaint; /* of a failure: the text of its messages */

    /* The answers of the call that supplied its subject, and of its first `after`; or NULL. */
    const struct Answer *of_subject, *of_earlier;
} Answer;

/* Whose resource a value names. */
typedef enum {
    TENURE_FOREIGN,  /* possibly one that was there before the run */
    TENURE_INVENTED, /* none: it is long and random */
    TENURE_OWNED,    /* one that the run made */
} Tenure;

typedef struct Call Call;
typedef LIST(const Call *) Calls;

typedef struct {
    const Slot *slot;
    const Value *value; /* a literal, which may hold expressions; or what `source` once gave */
    const Call *source; /* NULL for a literal */
    Locator locator;
    Tenure tenure;
    bool is_guess; /* the locator was picked for want of a name that fits */
} Fill;

typedef LIST(Fill) Fills;

/* Never changed once another call points to it. */
struct Call {
    const Endpoint *endpoint;
    Fills fills;
    Calls after; /* these give it no value, but bring about a state */

    /* The call that this one is a copy of, with other sources; else itself. A node is made of each
     * origin. */
    const Call *origin;

    bool is_twin;    /* makes a second resource of its kind */
    bool is_variant; /* sets more flags than its endpoint's usual call, and replaces that */
};

/* A call of its own that starts as a copy of `call`. */
Call *call_derive(Arena *arena, const Call *call);
const Call *call_twin(Arena *arena, const Call *call);

/* NULL if the slot is left out. */
const Fill *call_fill(const Call *call, const Slot *slot);

/* Whether the slot, or any under it, is filled. */
bool call_sends(const Call *call, const Slot *slot);

/* Adds or replaces; and removes the slot with all under it. */
void call_set(Arena *arena, Call *call, Fill fill);
void call_unset(Call *call, const Slot *slot);

/* Its sources and then `after`. A source that fills several slots is listed for each. */
Calls call_needs(Arena *arena, const Call *call);

/* The fill of its endpoint's subject, or NULL. */
const Fill *call_subject(const Call *call);

/* Whether a resource that the run made stands in its path, before `slot` unless that is NULL. */
bool call_is_scoped(const Call *call, const Slot *slot);

/* Whether it brings a new resource into being. */
bool call_makes(const Call *call);

/* Equal for calls that would send the same after the same setup. */
const char *call_fingerprint(Arena *arena, const Call *call);

/* The field of a LOCATOR_ENTRY in `list`, given the maker's inputs; or NULL. */
const Value *entry_value(const Value *list, const Value *inputs, Locator locator);

/* NULL if the answer lacks it, or it is no scalar. */
const Value *answer_value(Arena *arena, const Answer *answer, Locator locator);

static inline bool locator_equal(Locator a, Locator b) {
    return a.kind == b.kind && text_equal(a.text, b.text) && text_equal(a.field, b.field);
}

/* Calls in an order in which they can be sent, each pointing only to earlier ones. An endpoint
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
