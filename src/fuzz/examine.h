/* examine.h: finds out what is behind a finding: whether the case is to blame, whether it happens
 * again, and how small the case can be. The tries run on a setup of their own, and are not
 * recorded. */
#ifndef AAT_FUZZ_EXAMINE_H
#define AAT_FUZZ_EXAMINE_H

#include "fuzz/trial.h"

/* Hold the lanes' case lock alone. Returns the cause that the trial was counted under; or NULL,
 * having taken its finding away, if that turns out to be another case's doing. */
Cause *examine(Trial *trial);

#endif
