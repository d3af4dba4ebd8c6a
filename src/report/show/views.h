/* views.h: the views that show.c chooses among. Each writes text or, with `json`, a document. */
#ifndef AAT_REPORT_SHOW_VIEWS_H
#define AAT_REPORT_SHOW_VIEWS_H

#include "report/console/conclusions.h"
#include "report/console/table.h"
#include "report/show/show.h"
#include "report/stream/json_stream.h"
#include "report/stream/json_text.h"
#include "report/summary.h"

typedef struct {
    Arena *arena;
    const Archive *archive;
    const ShowOptions *options;
    Printout *text;
    JsonStream *json;
    Error *error;
} View;

bool view_run(const View *view);
bool view_batch(const View *view);

/* `step` is a step record, of which the options may pick one iteration. */
void view_step(const View *view, const StepRecord *step, bool is_cleanup);

/* The chosen part of each step that has it. */
bool view_part_of_every_step(const View *view);

/* `auto, 3 requests and 3 responses validated, 0 violations`. */
const char *spec_summary_text(Arena *arena, const SpecCounts *counts);

/* A form-encoded body as an object, whose bracketed keys nest; NULL for any other body. */
const Value *message_form_fields(Arena *arena, const MessageRecord *message);

/* A list of {path, type, min_items?, max_items?, sample?, present?, of?}: one entry for each path
 * in `value`, with an array's elements merged under `#`. And the same as aligned lines. */
Value *shape_json(Arena *arena, const Value *value);
String shape_text(Arena *arena, const Value *value);

#endif
