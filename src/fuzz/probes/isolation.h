/* isolation.h: tells a resource that has leaked to the second user from one that is shared. */
#ifndef AAT_FUZZ_PROBES_ISOLATION_H
#define AAT_FUZZ_PROBES_ISOLATION_H

#include "fuzz/trial.h"

/* For a trial that the second user got through. It takes two things: they really did see or change
 * the first user's data, and the API elsewhere keeps that from them. Returns the evidence of the
 * latter as a clause, or NULL if either is lacking. Sends a few requests. */
const char *isolation_breach(Trial *trial);

#endif
