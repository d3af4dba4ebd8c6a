/* step_lines.h: the lines that a finished step prints. */
#ifndef AAT_REPORT_CONSOLE_STEP_LINES_H
#define AAT_REPORT_CONSOLE_STEP_LINES_H

#include "model/event.h"
#include "report/console/terminal.h"

typedef struct {
    const Terminal *terminal;
    size_t indent;
    bool wide_status; /* room for the name of a gRPC status */
} StepLayout;

/* For EVENT_STEP_FINISHED and EVENT_CLEANUP_SKIPPED. */
void step_lines_add(Buffer *out, const StepLayout *layout, const Event *event);

#endif
