/* baseline.h: the file of known causes, and what a command learns about them. Not thread-safe. */
#ifndef AAT_FUZZ_CAUSES_BASELINE_H
#define AAT_FUZZ_CAUSES_BASELINE_H

#include "base/map.h"
#include "data/value.h"

typedef struct {
    const char *id;
    const char *operation, *finding, *field, *case_id; /* each may be NULL */
    bool listed;                                       /* in the file as it was read */
    bool retried;                                      /* its case was sent again */
    bool seen;
} BaselineEntry;

typedef struct {
    Arena *arena;
    Map entries; /* ID to BaselineEntry */
    Map cases;   /* "operation case" to the list of its entries */
} Baseline;

/* Reads JSON or YAML. */
bool baseline_read(Baseline *baseline, const char *path, Error *error);

/* Notes that a cause occurred, and copies it if it `fails` a run. Returns whether it is listed. */
bool baseline_note_cause(Baseline *baseline, const BaselineEntry *cause, bool fails);

/* Notes that a case got an answer. */
void baseline_note_case(Baseline *baseline, Arena *scratch, const char *operation,
                        const char *case_id);

/* A line for each listed cause whose case was sent and that did not occur. */
NameList baseline_fixed(Arena *arena, const Baseline *baseline);

/* Writes the causes that occurred and those that were not tried, in a stable order. The file is
 * YAML if its name says so, else JSON. */
bool baseline_write(const Baseline *baseline, const char *path, Error *error);

#endif
