/* cause_lines.h: a run's causes on the terminal, the worst first, in a screen or two however many
 * there are. */
#ifndef AAT_REPORT_CONSOLE_CAUSE_LINES_H
#define AAT_REPORT_CONSOLE_CAUSE_LINES_H

#include "report/console/printout.h"
#include "report/tally.h"

void cause_lines_add_failing(Printout *printout, const Tally *tally);
void cause_lines_add_warnings(Printout *printout, const Tally *tally);

#endif
