/* interrupt.h: SIGINT and SIGTERM, as a count that any thread can read or wait on.
 *
 * Work states how many interrupts it tolerates: a plan's steps none, cleanup one. So the first
 * signal stops the run and the second stops its cleanup. The third ends the process. */
#ifndef AAT_BASE_INTERRUPT_H
#define AAT_BASE_INTERRUPT_H

#include "base/clock.h"

/* Starts counting. Until it is called, the signals keep their usual effect. */
void interrupt_install(void);

/* Has the first interrupt write `line`, a string literal, to stderr. Call it before installing. */
void interrupt_announce(const char *line);

int interrupt_count(void);

/* Stops the work in hand as a first signal would, for a server that then goes on to other work. A
 * signal that comes before interrupt_withdraw takes its place, and so does not stop the cleanup. */
void interrupt_raise(void);

/* Undoes interrupt_raise, once the work has ended. */
void interrupt_withdraw(void);

/* Sleeps. Returns false, early, once there have been more than `tolerated` interrupts. */
bool interrupt_sleep(Duration duration, int tolerated);

/* A descriptor that becomes readable, and stays so, after more than `tolerated` (0 or 1)
 * interrupts. Poll it; never read it. -1 before interrupt_install. */
int interrupt_descriptor(int tolerated);

#endif
