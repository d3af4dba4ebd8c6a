/* event.h: what the engine tells the reporters. The engine never prints.
 *
 * An event carries a record of the archive, so a stored archive can be replayed through the same
 * reporters as a live run. */
#ifndef AAT_MODEL_EVENT_H
#define AAT_MODEL_EVENT_H

#include "base/clock.h"
#include "model/records/fuzz.h"
#include "model/records/run.h"
#include "model/status.h"

typedef enum {
    /* `text`: an informal line about loading or progress. */
    EVENT_NOTE,
    /* `text`: a warning about the run as a whole. With `section` SECTION_FUZZ it joins the fuzz
     * summary and is stored; otherwise it goes to stderr at once. */
    EVENT_WARNING,
    /* Begins an attempt: `metadata`, `has_grpc`, and in `total` the steps planned, cases included.
     */
    EVENT_RUN_STARTED,
    EVENT_STEP_FINISHED,   /* `step` */
    EVENT_CLEANUP_SKIPPED, /* `skip` */
    /* `progress`. Never stored. From the first one on, a progress line replaces the cases' lines.
     */
    EVENT_FUZZ_PROGRESS,
    EVENT_FUZZ_CAUSE,   /* `cause`, with its final count */
    EVENT_RUN_FINISHED, /* Ends an attempt: `ending` */
} EventKind;

typedef enum {
    SECTION_MAIN,
    SECTION_VERIFICATION,
    SECTION_FUZZ, /* a case, or a setup copy made for one */
    SECTION_CLEANUP,
} Section;

/* The console counts the cases itself. */
typedef struct {
    size_t causes, steps, steps_begun;
    size_t planned; /* cases; 0 if that is not known */
    Duration quiet; /* since the last new answer */
    bool has_deadline;
    Duration remaining;
} FuzzProgress;

typedef struct {
    EventKind kind;
    /* Only the one that its kind names is set. */
    const char *text;
    const RunMetadata *metadata;
    const StepRecord *step;
    const SkipRecord *skip;
    const FuzzProgress *progress;
    const CauseRecord *cause;
    const RunEnding *ending;

    Section section;
    size_t position; /* from 1, among the steps that the counter counts; a copy has its case's */
    size_t total;
    bool passed;

    /* The rest is optional, and absent from a replay. */

    bool is_repeat;         /* the archive only counts the step */
    bool has_grpc;          /* the plan has a gRPC step, so the status column is wide */
    String base_url;        /* where the step was routed, for --dump-state */
    bool overridden_route;  /* that is not the default route */
    const Value *plan_step; /* a case or copy, as a step to append to `instantiatedPlan` */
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

static inline void reporter_note(const Reporter *reporter, const char *text) {
    reporter_emit(reporter, &(Event){.kind = EVENT_NOTE, .text = text});
}

static inline void reporter_warn(const Reporter *reporter, const char *text) {
    reporter_emit(reporter, &(Event){.kind = EVENT_WARNING, .text = text});
}

#endif
