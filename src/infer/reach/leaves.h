/* leaves.h: lists the values in an answer that could be IDs, and what each seems to be of. Pure. */
#ifndef AAT_INFER_REACH_LEAVES_H
#define AAT_INFER_REACH_LEAVES_H

#include "infer/reach/call.h"

/* A scalar of an answer. */
typedef struct {
    Locator locator;
    const Value *value;
    const char *words;  /* of its key; "" for an element or the whole body */
    const char *holder; /* the words of the key above that */
    bool is_own;        /* it describes the resource itself, not one that it refers to */
    bool is_listed;
    bool is_outer; /* it lies beside an object that has an ID too, and the run's mark */
    bool is_inner; /* it lies in that object */
    int cost;      /* for lying deep, or late in a list */
} Leaf;

typedef struct {
    Arena *arena;
    const Operation *source;
    const char *noun;
    const StringList *marks; /* that the request was sent with */
    LIST(Leaf) leaves;
} Walk;

/* The leaves of the body, as far as a bounded walk goes. `noun` is the kind that is looked for. */
Walk leaves_of(Arena *arena, const Call *source, const Answer *answer, const char *noun);

/* Adds what a write was sent and its Location header, or a listing's entry for what was made just
 * before it. */
void leaves_add_indirect(Walk *walk, const Call *source, const Answer *answer);

/* Whether a listing shows anything, in a list or a map, inside any envelope. */
bool body_has_rows(const Value *body);

#endif
