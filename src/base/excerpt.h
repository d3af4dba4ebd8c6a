/* excerpt.h: shortens text for a message without leaving half a secret in it.
 *
 * Messages are redacted when they are reported, and only a whole secret is recognised there. They
 * are made deep in code that knows nothing of a run, so the guards belong to the process. */
#ifndef AAT_BASE_EXCERPT_H
#define AAT_BASE_EXCERPT_H

#include "base/string.h"

/* As utf8_truncate, but a cut that would split a secret moves to that secret's end. */
String excerpt_of(String text, size_t max_bytes);

/* Returns the end of the secret that spans the offset `cut`, else `cut`. Any thread may call it. */
typedef size_t ExcerptGuard(void *state, String text, size_t cut);

/* The guard is asked until `owner` ends. */
void excerpt_add_guard(Arena *owner, ExcerptGuard *guard, void *state);

#endif
