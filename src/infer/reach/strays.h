/* strays.h: removes what the run made and lost track of, such as a thing that was renamed through
 * another of its addresses. A listing shows it under a name that only this run can have given. */
#ifndef AAT_INFER_REACH_STRAYS_H
#define AAT_INFER_REACH_STRAYS_H

#include "infer/reach/reach.h"

/* For after the ledger's own sweep and watch_conclude, which must then be called again. No other
 * request may be under way. */
void strays_remove(const Reach *reach);

#endif
