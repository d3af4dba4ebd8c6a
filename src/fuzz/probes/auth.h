/* auth.h: judges the cases that send the target with no credential, a wrong one, or a second
 * user's. */
#ifndef AAT_FUZZ_PROBES_AUTH_H
#define AAT_FUZZ_PROBES_AUTH_H

#include "fuzz/trial.h"

/* Corrects the judgement of such a case. It may send other steps without a credential, to learn
 * whether the server checks any. */
void auth_judge(Trial *trial);

/* One note for all the operations that answered without a good credential and were not faulted for
 * it; NULL if there was none. */
const char *auth_note(Arena *arena, const Targets *targets);

/* How many requests went as the second user or without the CSRF header, and how many of them were
 * refused; NULL if there was none. */
const char *auth_summary(Arena *arena, const Targets *targets);

#endif
