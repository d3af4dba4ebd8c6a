/* summary.h: summary.json, which lists of runs read in place of the archive. */
#ifndef AAT_REPORT_SUMMARY_H
#define AAT_REPORT_SUMMARY_H

#include "report/tally.h"

typedef struct {
    int64_t oas; /* violations of the spec */
} IssueCounts;

typedef struct {
    int64_t cases, failing;
    const Value *findings, *setup; /* a count for each name */
    NameList warnings;             /* only in --json */
} FuzzCounts;

typedef struct {
    const char *run_id, *timestamp, *outcome, *name;
    String plan_name; /* the plan's prompt, description or goal */
    String title;
    /* These count every record, so a reader takes the setup copies off again. */
    int64_t step_count, passed_count, failed_count, copy_count, passed_copy_count;
    int64_t duration_ms, attempt, total_attempts;
    NameList layers;
    IssueCounts issues;
    SpecCounts oas; /* empty if the run had no spec */
    const Value *seed;
    FuzzCounts fuzz;
} Summary;

extern const RecordType summary_type, issue_counts_type, spec_counts_type, fuzz_counts_type;

/* It borrows from the tally. The file has `fuzzCases` too. */
Summary *summary_of(Arena *arena, const Tally *tally);

#endif
