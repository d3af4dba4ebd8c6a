/* readback.h: reads the target's resource around a case. Both do nothing unless the trial has this
 * probe and the target has a reader. */
#ifndef AAT_FUZZ_PROBES_READBACK_H
#define AAT_FUZZ_PROBES_READBACK_H

#include "fuzz/trial.h"

void readback_before(Trial *trial);

/* May raise `refused-but-changed`, `value-changed` or, if the read breaks, `later-error`. */
void readback_after(Trial *trial);

#endif
