/* complaint.h: reads what a refusal says. Pure. */
#ifndef AAT_INFER_REACH_COMPLAINT_H
#define AAT_INFER_REACH_COMPLAINT_H

#include "operation/answer.h"

/* The messages of a refusal, one to a line, less what every error has and what differs from one to
 * the next. Where a structured error tells its place, the line starts with that: "owner.email: is
 * not valid". `json` is `body` parsed, or NULL. Bounded in length. */
const char *complaint_of(Arena *arena, const Value *json, String body);

/* Whether the words of one of its lines say that something is missing. */
bool complaint_asks_for_more(const char *words);

/* The names that a complaint asks for, for a body whose spec does not list them. With
 * `only_plain`, only those that it quotes or gives as a place. */
StringList complaint_missing_names(Arena *arena, const char *complaint, bool only_plain);

/* Whether the server says that it lacks the operation: not built, switched off, or not licensed. */
bool refusal_is_unimplemented(Arena *arena, const Answer *refusal);

/* Whether it says that something of that name exists already; and that something does not. */
bool refusal_is_clash(Arena *arena, const Answer *refusal);
bool refusal_is_absence(Arena *arena, const Answer *refusal);

/* Whether it says that the same request may work in a moment. */
bool refusal_asks_to_wait(Arena *arena, const Answer *refusal);

#endif
