/* play.h: sends one case, with the setup before it and the probes around it, and judges it.
 * Nothing is reported here, so examining can try cases too. */
#ifndef AAT_FUZZ_PLAY_H
#define AAT_FUZZ_PLAY_H

#include "fuzz/trial.h"

/* Afterwards the setup holds only what the next case can use. */
void play_trial(Trial *trial);

#endif
