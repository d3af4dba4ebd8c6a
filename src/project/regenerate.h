/* regenerate.h: brings newly generated documents into a project that its user has edited. No I/O.
 *
 * Nothing records what was generated before, so an edit cannot be told from a change in the spec.
 * Each key therefore has an owner. The spec owns what describes the operation: plain types,
 * constraints, what is required, and the request. The user owns the rest, and keeps all that the
 * spec lacks. */
#ifndef AAT_PROJECT_REGENERATE_H
#define AAT_PROJECT_REGENERATE_H

#include "data/value.h"

/* `old` may be NULL, which gives `fresh`. The results share parts with both. */
const Value *regenerate_graph(Arena *arena, const Value *old, const Value *fresh);
const Value *regenerate_template(Arena *arena, const Value *old, const Value *fresh);

#endif
