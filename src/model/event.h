/* event.h: what the engine tells the reporters. The engine never prints.
 *
 * An event's `data` has the shape that it has in archive.json, so a stored archive can be replayed
 * through the same reporters as a live run. */
#ifndef AAT_MODEL_EVENT_H
#define AAT_MODEL_EVENT_H

#include "model/status.h"

typedef enum {
    /* `text`: an informal line about loading or progress. */
    EVENT_NOTE,
    /* `text`: a warning about the run as a whole. */
    EVENT_WARNING,
    /* `data`: the archive's `metadata`. `total`: the steps planned, cases included. */
    EVENT_RUN_STARTED,
    /* `data`: a step record. See `section`, `position`, `total` and `passed`. */
    EVENT_STEP_FINISHED,
    /* `data`: a skip record. */
    EVENT_CLEANUP_SKIPPED,
    /* `data`: counters of a long fuzz run. Shown on a terminal, never stored. */
    EVENT_FUZZ_PROGRESS,
    /* `data`: one entry of `causes`. */
    EVENT_FUZZ_CAUSE,
    /* `data`: the archive's remaining top-level keys, such as `result` and `knownIssues`. */
    EVENT_RUN_FINISHED,
} EventKind;

typedef enum {
    SECTION_MAIN,
    SECTION_VERIFICATION,
    SECTION_FUZZ, /* a case, or a setup copy made for one */
    SECTION_CLEANUP,
} Section;

typedef struct {
    EventKind kind;
    const char *text;
    const Value *data;

    Section section;
    size_t position; /* from 1, among the steps that the counter counts; a copy has its case's */
    size_t total;
    bool passed;
} Event;

typedef struct {
    /* `event` lasts only for the call: copy what you keep. Lanes may call it at the same time. */
    void (*on_event)(void *state, const Event *event);
    void *state;
} Reporter;

static inline void reporter_emit(const Reporter *reporter, const Event *event) {
    if (reporter && reporter->on_event)
        reporter->on_event(reporter->state, event);
}

#endif
