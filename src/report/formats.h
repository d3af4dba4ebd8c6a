/* formats.h: the files that --report makes from stored archives. */
#ifndef AAT_REPORT_FORMATS_H
#define AAT_REPORT_FORMATS_H

#include "report/archive/locate.h"

typedef struct ReportFormat ReportFormat;

typedef struct {
    const ReportFormat *format;
    const char *path;
} ReportRequest;

typedef LIST(ReportRequest) ReportRequests;

/* Parses KIND=PATH and appends it. */
bool report_request_parse(Arena *arena, const char *text, ReportRequests *requests, Error *error);

/* Writes each requested file. A file appears whole or not at all. */
bool reports_write(const ReportRequests *requests, const Archive *archive, Error *error);

/* The same from all of `archives`, merged. A shard that is not among them is a warning. */
bool reports_write_merged(const ReportRequests *requests, const Archives *archives, Error *error);

/* The same for a run that ended before it had an archive. */
bool reports_write_failure(const ReportRequests *requests, const char *plan_name,
                           const char *message, Error *error);

#endif
