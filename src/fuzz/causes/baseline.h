/* baseline.h: the file of known causes, and what a command learns about them. Not thread-safe.
 *
 * The file has an entry for each cause, with the places where it showed. A place's ID owes nothing
 * to the server's log, so one file serves runs with and without it. */
#ifndef AAT_FUZZ_CAUSES_BASELINE_H
#define AAT_FUZZ_CAUSES_BASELINE_H

#include "base/map.h"
#include "data/value.h"
#include "model/finding.h"

/* One place of a cause. */
typedef struct {
    const char *id, *cause_id;
    const char *operation, *finding, *field, *case_id; /* each may be NULL */
    const char *trace;                                 /* its trace_label, or NULL */
    const char *answer_id;      /* with a trace, the cause's ID without the log */
    const char *reason, *until; /* the user's own; each may be NULL */
    bool listed;                /* in the file as it was read, and not past its `until` */
    bool retried;               /* its case was sent again, and passed */
    bool seen;
} BaselineEntry;

typedef LIST(BaselineEntry *) BaselineEntries;

typedef struct {
    Arena *arena;
    BaselineEntries entries;
    Map cases;   /* "operation case" to the list of its entries */
    Map reached; /* an operation's name to non-NULL while it counts as reached */
} Baseline;

/* Reads JSON or YAML. */
bool baseline_read(Baseline *baseline, const char *path, Error *error);

/* Notes that a cause occurred at a place, and copies that if it `fails` a run. Returns whether the
 * place is listed, or the cause is at some other. */
bool baseline_note_cause(Baseline *baseline, const BaselineEntry *place, bool fails);

/* Notes that a case passed the checks for those findings. */
void baseline_note_case(Baseline *baseline, Arena *scratch, const char *operation,
                        const char *case_id, FindingSet checked);

bool baseline_lists_reached(const Baseline *baseline, const char *operation);
void baseline_set_reached(Baseline *baseline, const char *operation, bool is_reached);

/* A line for each listed cause whose cases were all sent, and that did not occur. */
NameList baseline_fixed(Arena *arena, const Baseline *baseline);

/* Writes the places that occurred and those that were not tried, in a stable order. The file is
 * YAML if its name says so, else JSON. */
bool baseline_write(const Baseline *baseline, const char *path, Error *error);

#endif
