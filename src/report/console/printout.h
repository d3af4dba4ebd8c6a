/* printout.h: lines on their way to a terminal. */
#ifndef AAT_REPORT_CONSOLE_PRINTOUT_H
#define AAT_REPORT_CONSOLE_PRINTOUT_H

#include "model/status.h"
#include "report/console/terminal.h"

/* Lines gather in `lines` until printout_flush, or until they are too many to hold. */
typedef struct {
    Terminal *terminal;
    Buffer lines;
    int indent;
    bool holds_all; /* however many they are */
} Printout;

void printout_flush(Printout *printout);

/* Appends one indented line. */
void printout_line(Printout *printout, const char *format, ...) PRINTF_LIKE(2, 3);

/* Ends a line that was appended to `lines` piece by piece. */
void printout_end_line(Printout *printout);

/* Appends the outcome in capitals and in its colour. */
void printout_outcome(Printout *printout, Outcome outcome);

#endif
