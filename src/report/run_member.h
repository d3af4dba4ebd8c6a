/* run_member.h: a run's report as one of a batch, which then prints its heading and outcome. */
#ifndef AAT_REPORT_RUN_MEMBER_H
#define AAT_REPORT_RUN_MEMBER_H

#include "report/console/console.h"
#include "report/run_report.h"

typedef struct {
    /* Each redacted event, after the tally and before the console. */
    void (*on_event)(Arena *scratch, void *state, const Tally *tally, const Event *event);
    void (*on_finish)(Arena *scratch, void *state, const Tally *tally, const RunSummary *summary);
    void *state;
} RunListener;

/* `options` gives only the redactor and the directory; `console` says what the run itself shows. */
RunReport *run_report_create_member(Arena *arena, const OutputOptions *options,
                                    const char *plan_name, Console console, RunListener listener);

/* The stream for everything but a JSON document; a silent one if there is none. */
Terminal *output_terminal(Arena *arena, const OutputOptions *options);

/* Writes the --report files of a finished run or batch; tells stderr and `summary` of a failure. */
void output_write_reports(Arena *scratch, const OutputOptions *options, const char *name,
                          RunSummary *summary);

/* Sends stderr the warnings that the closing lines would have shown, in the modes that omit them.
 */
void output_warn_of_fuzzing(Arena *scratch, Terminal *terminal, const Tally *tally);

#endif
