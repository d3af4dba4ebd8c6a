/* mentions.h: which fields of a request its refusal is about. Pure. */
#ifndef AAT_INFER_REACH_MENTIONS_H
#define AAT_INFER_REACH_MENTIONS_H

#include "infer/reach/call.h"

typedef struct {
    const RequestField *field;
    String line; /* that names it, or the part of that which is about it */
    int score;
    const char
        *inner; /* where its path goes on beyond the tree: the words of the next name; or NULL */
} Mention;

typedef LIST(Mention) Mentions;

/* A mention of at least this score spells out the field's name, or repeats its value. A likely
 * one has more of the name than one word. */
enum { MENTION_EXACT = 70, MENTION_LIKELY = 55 };

/* The few fields, sent or not and at any depth, that the refusal is likeliest to mean, best first.
 * Names are matched loosely: "retention period" means executionRetentionPeriod. */
Mentions mentions_in(Arena *arena, const Call *call, const Answer *refusal);

#endif
