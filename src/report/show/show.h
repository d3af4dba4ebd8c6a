/* show.h: what `aat run show` prints about a stored run or batch. It only reads. */
#ifndef AAT_REPORT_SHOW_SHOW_H
#define AAT_REPORT_SHOW_SHOW_H

#include <stdio.h>

#include "model/records/step.h"
#include "report/archive/locate.h"

typedef enum {
    STEP_PART_NONE,
    STEP_PART_REQUEST, /* the body; a form as its fields */
    STEP_PART_RESPONSE,
    STEP_PART_INPUTS,
    STEP_PART_OUTPUTS,
    STEP_PART_RESOLUTIONS,
} StepPart;

/* Zeroed options give the overview of a run or a batch. */
typedef struct {
    const char *step; /* a step's ID; or the name of a node, a case or a cause that only one has */
    size_t iteration; /* of a repeated step, from 1; or 0 */
    StepPart part;    /* `path` and `shape` make the response the default */
    const char *path;
    bool shape, curl;
    bool json, compact;
    size_t max_bytes; /* of a part; 0 for no limit */
} ShowOptions;

/* False for damage, for a step or path that is not there, and for options that do not go together.
 * That a part was cut is a warning in `error`. */
bool archive_show(const Archive *archive, const ShowOptions *options, FILE *stream, Error *error);

/* The same as text in `arena`; NULL on failure. */
const char *archive_show_text(Arena *arena, const Archive *archive, const ShowOptions *options,
                              Error *error);

/* What archive_show prints for a part (the response by default) of a record that the caller has.
 * NULL if the record lacks the part, or the part the path. */
const char *show_part_text(Arena *arena, const StepRecord *step, const ShowOptions *options,
                           Error *error);

#endif
