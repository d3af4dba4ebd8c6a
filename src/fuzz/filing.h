/* filing.h: counts trials under their causes, keeps each cause's example, and tells the baseline.
 * Each function takes the lanes' lock itself. */
#ifndef AAT_FUZZ_FILING_H
#define AAT_FUZZ_FILING_H

#include "fuzz/trial.h"

/* The trial must have a finding. */
Sighting sighting_of(const Trial *trial);

/* `*cause` stays NULL if the trial has no finding or findings are not grouped. False, with nothing
 * counted, if the trial must be examined first. */
bool file_trial(const Trial *trial, Cause **cause);

/* `smallest` is the trial that the diagnosis shows. */
Cause *file_examined(const Trial *trial, const Trial *smallest, const Diagnosis *diagnosis);

/* Keeps the trial in mind for harm that shows later. `cause` is its own, or NULL. */
void file_suspect(const Trial *trial, Cause *cause);

/* The same for a try of examining, if it came with a crash that has no cause yet. */
void file_try(const Trial *trial);

#endif
