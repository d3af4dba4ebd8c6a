/* digest.h: what every report format needs to know of some runs before it writes their steps:
 * which runs there are, how each ended, and what went wrong, grouped by cause across them. */
#ifndef AAT_REPORT_FORMATS_DIGEST_H
#define AAT_REPORT_FORMATS_DIGEST_H

#include "base/map.h"
#include "report/archive/reader.h"

/* Texts are printable, and "" where there is nothing to say. */
typedef struct {
    const Archive *archive; /* NULL for a run that was skipped or never started */
    const char *id;
    const char *plan, *name; /* the second adds layers and shard */
    const char *title;       /* the API's own name, for a run from a spec */
    NameList layers;
    NameList planned; /* the IDs of the plan's steps and verifications, whether they ran or not */
    bool is_running;  /* its outcome is then `aborted` */
    Outcome outcome;
    const char *error, *duplicate_of;
    const char *timestamp, *environment, *seed, *fuzz_counts;
    int64_t milliseconds, steps, passed, cases;
} DigestRun;

typedef struct {
    const char *id;
    const char *finding; /* or step-failed, or cleanup-failed */
    const char *operation, *sent, *result, *note, *replay;
    NameList marks; /* such as "confirmed" */
    bool fails;
    int64_t count;
    const CauseRecord *recorded; /* NULL unless deep fuzzing filed it */
    const StepRecord *example;   /* with the smallest request */
    size_t row;                  /* the example's place among all runs' steps, or NOT_FOUND */
} DigestCause;

typedef struct {
    Arena *arena;
    const char *title, *id;
    bool is_batch, is_running;
    Outcome outcome;
    int64_t milliseconds;
    LIST(DigestRun) runs;
    LIST(DigestCause *) causes; /* worst first */
    Map causes_by_id;
    NameList notes; /* warnings, leftovers and errors that no cause explains */
    /* What `aat fuzz` chose, by name: {operation, method?, path?, reason?, needs?, state}, where
     * the state is reached, unreached or skipped. */
    Map operations;
    NameList shards; /* such as 2/3, of the archives that are shards */
    size_t rows;
} Digest;

/* Reads every archive through, so damage is found before anything is written. NULL on failure. */
Digest *digest_read(Arena *arena, const Archives *archives, Error *error);

/* Adds a note, and a warning in `error`, for each shard that belongs with those that were read. */
void digest_note_missing_shards(Digest *digest, Error *error);

/* For one run that ended in an error before it had an archive. */
Digest *digest_of_failure(Arena *arena, const char *plan_name, const char *message);

/* Calls `visit` for each step and cleanup step of a run. `scratch` lasts for the call. */
typedef void StepVisitor(Arena *scratch, void *state, const Event *event);
bool digest_each_step(const DigestRun *run, StepVisitor *visit, void *state, Error *error);

#endif
