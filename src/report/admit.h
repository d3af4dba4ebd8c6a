/* admit.h: the one gate between the engine's events and the reporters. */
#ifndef AAT_REPORT_ADMIT_H
#define AAT_REPORT_ADMIT_H

#include "model/event.h"
#include "report/redactor.h"

/* The event as reporters get it: redacted; a cause with its `curl` line; the bodies of a case that
 * was as expected cut to size; and a step's `passed` the same as a reader of its record finds. */
Event event_admit(Arena *arena, Redactor *redactor, const Event *event);

#endif
