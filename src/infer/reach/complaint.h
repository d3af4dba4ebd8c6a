/* complaint.h: reads a refusal: what it says, and which fields of the request that is about. Pure.
 */
#ifndef AAT_INFER_REACH_COMPLAINT_H
#define AAT_INFER_REACH_COMPLAINT_H

#include "infer/reach/call.h"

/* The messages of a refusal, one to a line, less what every error has and what differs from one to
 * the next. Where a structured error tells its place, the line starts with that: "owner.email: is
 * not valid". `json` is `body` parsed, or NULL. Bounded in length. */
const char *complaint_of(Arena *arena, const Value *json, String body);

typedef struct {
    const RequestField *field;
    String line; /* that names it */
    int score;
} Mention;

typedef LIST(Mention) Mentions;

/* A mention of at least this score spells out the field's name, or repeats its value. */
enum { MENTION_EXACT = 70 };

/* The few fields, sent or not and at any depth, that the refusal is likeliest to mean, best first.
 * Names are matched loosely: "retention period" means executionRetentionPeriod. */
Mentions complaint_mentions(Arena *arena, const Call *call, const Answer *refusal);

/* The names that a complaint asks for, for a body whose spec does not list them. */
StringList complaint_missing_names(Arena *arena, const char *complaint);

/* Whether the server says that it lacks the operation: not built, switched off, or not licensed. */
bool refusal_is_unimplemented(Arena *arena, const Answer *refusal);

/* Whether it says that something of that name exists already; and that something does not. */
bool refusal_is_clash(Arena *arena, const Answer *refusal);
bool refusal_is_absence(Arena *arena, const Answer *refusal);

/* Whether it says that the same request may work in a moment. */
bool refusal_asks_to_wait(Arena *arena, const Answer *refusal);

#endif
