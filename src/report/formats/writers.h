/* writers.h: one function for each kind of --report. To add a kind, write another and give it a
 * row in formats.c. Each fails only if an archive can no longer be read. */
#ifndef AAT_REPORT_FORMATS_WRITERS_H
#define AAT_REPORT_FORMATS_WRITERS_H

#include "report/formats/digest.h"
#include "report/stream/output.h"

typedef bool ReportWriter(Arena *arena, OutputFile *out, const Digest *digest, Error *error);

ReportWriter junit_write, har_write, markdown_write, html_write;

/* The file appears whole or not at all. */
bool report_file_write(ReportWriter *write, const Digest *digest, const char *path, Error *error);

/* A request and its response as plain lines, each printable, with bodies cut to `body_limit`
 * bytes.  */
const char *exchange_text(Arena *arena, const StepRecord *step, size_t body_limit);

#endif
