/* console.h: what one run prints while it goes, and when it ends. */
#ifndef AAT_REPORT_CONSOLE_CONSOLE_H
#define AAT_REPORT_CONSOLE_CONSOLE_H

#include "report/console/conclusions.h"

typedef struct {
    Terminal *terminal;
    bool shows_notes, shows_steps, shows_progress;
    size_t indent;

    bool wide_status, in_cleanup;
    bool condensed; /* a progress line stands in for the cases' lines */
    Duration fuzzing_since, progress_at;
} Console;

/* `tally` already includes the event. */
void console_show(Arena *scratch, Console *console, const Tally *tally, const Event *event);

/* `PASSED (3/3 steps, 1.2s)`, `FAILED: ...` and so on, as a line. */
void console_add_outcome(Printout *printout, const Tally *tally);

/* The same for --quiet. */
void console_add_quiet_outcome(Printout *printout, const Tally *tally);

/* What follows the outcome line: spec warnings, the fuzz summary and the known issues. */
void console_add_summary(Printout *printout, const Tally *tally);

#endif
