/* run_report.h: everything that one run prints and writes, behind one Reporter.
 *
 *     RunReport *report = run_report_create(arena, &output, "smoke");
 *     for each attempt: emit EVENT_RUN_STARTED ... EVENT_RUN_FINISHED to run_report_sink(report)
 *     (or, if the run cannot start: run_report_fail)
 *     const RunSummary *summary = run_report_finish(report);
 *
 * Events are redacted, then go to the console, the journal and the state dump. Memory does not
 * grow with their number. */
#ifndef AAT_REPORT_RUN_REPORT_H
#define AAT_REPORT_RUN_REPORT_H

#include "model/event.h"
#include "report/formats.h"
#include "report/redactor.h"

typedef enum {
    OUTPUT_NORMAL,
    OUTPUT_QUIET,
    OUTPUT_JSON,   /* stdout holds one document */
    OUTPUT_SILENT, /* nothing on stdout, for a server that speaks there */
} OutputMode;

/* Borrowed until the report is finished. */
typedef struct {
    OutputMode mode;
    Redactor *redactor;
    const char *archive_directory; /* gets a run-* or batch-* directory; NULL for no archive */
    ReportRequests reports;        /* --report */
    bool hide_steps;               /* no line for each step: the flows are not the user's own */
    Reporter observer;             /* gets each event too, once it is redacted; not for a batch */

    const char *dump_state; /* a path, "-" or NULL; not for a batch */
    bool dump_state_secrets;
} OutputOptions;

typedef struct {
    Outcome outcome;
    const char *error;        /* redacted; or NULL */
    const char *run_id;       /* NULL without an archive */
    const char *archive_path; /* archive.json, or a batch's directory; NULL without an archive */
    bool reports_failed;      /* a --report file could not be written; stderr says why */
} RunSummary;

typedef struct RunReport RunReport;

/* The report and its summary last as long as `arena`, which other code may go on using.
 * `plan_name` titles the run in reports. */
RunReport *run_report_create(Arena *arena, const OutputOptions *options, const char *plan_name);

/* Lanes may emit to it at the same time. A second EVENT_RUN_STARTED keeps the earlier attempt's
 * archive as attempt-NN.json. */
const Reporter *run_report_sink(RunReport *report);

/* The directory of the archive, from EVENT_RUN_STARTED on; NULL without one. */
const char *run_report_directory(const RunReport *report);

/* For a run that ends without a finished attempt: OUTCOME_ERROR, or OUTCOME_ABORTED with a NULL
 * message. It shows in --json, in --report files and in a batch's lines. For a single run, showing
 * the error on stderr is left to the caller. */
void run_report_fail(RunReport *report, Outcome outcome, const char *message);

/* Prints the closing lines or the JSON document, and writes the dump and the reports. */
const RunSummary *run_report_finish(RunReport *report);

#endif
