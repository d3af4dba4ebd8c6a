/* auth.h: cases that send the target with no credential, a wrong one, or a second user's. */
#ifndef AAT_FUZZ_FAMILIES_AUTH_H
#define AAT_FUZZ_FAMILIES_AUTH_H

#include "fuzz/trial.h"

/* None if the target's request carries no credential. */
void family_auth(const Target *target, Yield *yield);

/* Corrects the judgement of such a case. It may send other steps without a credential, to learn
 * whether the server checks any. */
void auth_judge(Trial *trial);

/* One note for all the operations that answered without a good credential and were not faulted for
 * it; NULL if there was none. */
const char *auth_note(Arena *arena, Fuzzer *const *fuzzers, size_t count);

#endif
