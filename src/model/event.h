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
    /* `text`: a warning about the run as a whole. With `section` SECTION_FUZZ it joins the fuzz
     * summary and is stored; otherwise it goes to stderr at once. */
    EVENT_WARNING,
    /* Begins an attempt. `data`: the archive's `metadata`; the reporters add `version`, `runId`,
     * `timestamp` and `toolVersion`. `total`: the steps planned, cases included. See `has_grpc`. */
    EVENT_RUN_STARTED,
    /* `data`: a step record, which may also have `warnings` (strings) and, on a case that has a
     * cause, `cause` (its ID). Bodies are set by record_set_body. */
    EVENT_STEP_FINISHED,
    /* `data`: a skip record. */
    EVENT_CLEANUP_SKIPPED,
    /* `data`: {causes, steps, stepsBegun, quietMs, remainingMs?, planned?}; the console counts the
     * cases. Never stored. From the first one on, a progress line replaces the cases' lines. */
    EVENT_FUZZ_PROGRESS,
    /* `data`: a cause with its final count:
     *   id, operation, finding, fails, count, confirmed
     *   operations, places  all where it showed; a place is {operation, field?, finding, count}
     *   trace?              see serverlog/trace.h
     *   plain?              the plain request's answer breaks the spec in the same way
     *   leastRequest?       a shorter one that fails too, for `curl`
     *   case                the fuzz record of the smallest case
     *   request, response?  that case's, as in a step record; the reporters add `curl`
     *   stepId?             the recorded case that first showed the cause
     *   replay?, note?      the command; what confirming and narrowing learned, as a sentence
     *   later?              the step record of the later step that failed
     *   error?              why there was no response
     *   flaky?, known?      it did not repeat; the baseline lists it */
    EVENT_FUZZ_CAUSE,
    /* Ends an attempt. `data`: the archive's remaining top-level keys:
     *   result, knownIssues?, knownIssuesResolved?
     *   metadata?                   keys to add to, or replace in, the first event's
     *   seedUsed?, stoppedAt?       the seed decided something; the checkpoint's step ID
     *   fuzzSaved?, fuzzSaveError?  paths; why a plan was not saved
     *   fixedCauses?, leftovers?    lines of text: known causes not seen; what was not removed
     *   operations?                 {reached, unreached, skipped}: lists of {operation, reason?}
     *   casesTested?, leftAsFound?, readsCompared?, differences?, harm?    see run/spec_verdict.h
     */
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

    /* The rest is optional, and absent from a replay. */
    bool is_routine;        /* the archive has others like it, and keeps only its outline */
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

#endif
