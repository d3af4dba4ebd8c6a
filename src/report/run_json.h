/* run_json.h: the document that `run plan --json` prints. Its keys are in snake_case. */
#ifndef AAT_REPORT_RUN_JSON_H
#define AAT_REPORT_RUN_JSON_H

#include "report/stream/json_stream.h"
#include "report/tally.h"

typedef struct {
    Spool steps, cleanup, skips;
} RunJson;

RunJson *run_json_create(Arena *arena);
void run_json_add(Arena *scratch, RunJson *json, const Event *event);

/* `archive_path` and `state` may be NULL. */
void run_json_write(Arena *scratch, OutputFile *out, const RunJson *json, const Tally *tally,
                    const char *archive_path, const Value *state);

/* Adds `fuzz`, `causes`, `fuzz_saved` and `fuzz_save_error`, where they apply. */
void run_json_add_fuzzing(Arena *arena, Value *object, const Tally *tally);

#endif
