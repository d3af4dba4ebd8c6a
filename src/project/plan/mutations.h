/* mutations.h: turns the mutations of a step into steps of their own. */
#ifndef AAT_PROJECT_PLAN_MUTATIONS_H
#define AAT_PROJECT_PLAN_MUTATIONS_H

#include "project/plan/defaults.h"

/* `steps` with each mutation's sibling after its parent, and an isolated one's clones before the
 * sibling. `steps` must have their defaults merged. Adds errors for repeated names and for a scope
 * without mutations; the new steps are checked with all the others. */
Steps mutations_expand(const Defaults *defaults, const Steps *steps, Error *error);

#endif
