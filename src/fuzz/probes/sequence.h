/* sequence.h: sends the cases that make a good request at the wrong time: twice, several times at
 * once, too early, too late, or for a resource that is not there. */
#ifndef AAT_FUZZ_PROBES_SEQUENCE_H
#define AAT_FUZZ_PROBES_SEQUENCE_H

#include "fuzz/trial.h"

/* Builds the setup that the trial's sequence calls for. False if a copy failed. */
bool sequence_build(Trial *trial);

/* Sends it, and may raise `race` or `alive-after-delete`. A sequence that the API does not let come
 * about drops the trial. */
void sequence_send(Trial *trial);

#endif
