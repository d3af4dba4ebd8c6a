/* trial.h: one case on its way, and the requests that are sent for it. play.h and the probes
 * decide which those are. */
#ifndef AAT_FUZZ_TRIAL_H
#define AAT_FUZZ_TRIAL_H

#include "flow/signature.h"
#include "fuzz/causes/log_window.h"
#include "fuzz/judgement.h"
#include "fuzz/setup.h"

typedef enum { LABEL_NONE, LABEL_FRESH, LABEL_REUSED, LABEL_REBUILT, LABEL_FAILED } SetupLabel;

/* Why a step other than the case itself was sent. */
typedef enum { ROLE_SETUP, ROLE_SEQUENCE, ROLE_FOLLOW, ROLE_READBACK, ROLE_AUTH } ExtraRole;

typedef struct {
    const StepResult *result;
    ExtraRole role;
    bool after_case, failed;
    const Value *plan_step; /* see Event */
} ExtraStep;

typedef struct {
    /* Set by the caller. */
    Arena *arena;
    Lane *lane;
    Target *target;
    const Case *fuzz_case;
    const char *step_id;
    FamilySet probes; /* follow and readback, if they are to run */
    bool is_quick;    /* only the cheapest probes run, and the setup is kept if it may still do */
    /* Its credential or an ID in its path should have it refused before anything is looked at, so
     * it is tried on the plan's own setup, in whatever state that is. */
    bool stops_early;
    const Step *suspect; /* if set, the only later step that is followed */
    Cases members;       /* that were merged into it */
    LogWait log_wait;

    LogWindow window;
    Setup *setup;
    SetupLabel label;
    LIST(ExtraStep) extras;
    const StepResult *result; /* NULL if the setup failed */
    const StepResult *first;  /* the plain request, if it has just worked on the plan's setup */
    const StepResult *stale;  /* the answer that a rebuild replaced */
    const Value *plan_step;
    Judgement judgement;
    Finding own_finding;           /* by its answer alone, without the log or a probe */
    const char *error;             /* why the setup failed */
    const StepResult *unreachable; /* the case, or a copy, if it could not connect */
    const char *veto;              /* why the ledger refused its latest request, if it did */
    const char *note;              /* what a probe saw, as a sentence */
    const StepResult *later;       /* the later step that failed */
    const Value *read_before;      /* the resource before the case, if it was read */
    const char *damaged;           /* the key that read back changed */
    bool is_on_used_setup;         /* on which earlier cases had succeeded */
    size_t requests;               /* all that were sent for it */

    /* It is no case after all: it was vetoed or interrupted, or the budget ran out before it. */
    bool dropped;
} Trial;

/* A trial, not yet played, of a case that was sent earlier. It borrows nothing from `suspect`. */
Trial trial_again(Arena *arena, Lane *lane, const Suspect *suspect);

/* Whether that many requests may be sent. */
bool trial_has_room(const Trial *trial, size_t requests);

/* The options that send the trial's case. */
StepOptions trial_case_options(Trial *trial);

/* Sends a step in the setup's scope. NULL if it was vetoed, interrupted or cut short, or the budget
 * has run out.
 */
StepResult *trial_send(Trial *trial, const Step *step, StepOptions options);

/* The same, and adds it to the extras, but not to the setup. */
const StepResult *trial_send_extra(Trial *trial, const Step *step, StepOptions options,
                                   ExtraRole role);

/* Sends the case on that many connections together, and returns as many results, not yet judged.
 * The trial is dropped if one was vetoed, interrupted or over the budget. */
StepResult **trial_send_at_once(Trial *trial, size_t count);

/* Adds a result that the caller got, under an ID of its own. */
void trial_add_extra(Trial *trial, StepResult *result, ExtraRole role);

/* Sends the case as trial_send_extra would, and judges it. False if the trial is dropped. */
bool trial_send_case(Trial *trial, StepOptions options);

/* Makes a result that the caller got the case's own, and judges it by judgement.h and the
 * server's log. */
void trial_judge(Trial *trial, const StepResult *result);

/* Sends the copies of `steps` that the setup lacks. False once one fails. */
bool trial_build(Trial *trial, const bool *steps);

/* Judges a trial whose case was never sent, for want of its setup. */
void trial_fail_setup(Trial *trial);

/* Replaces the setup with a new copy. */
bool trial_rebuild(Trial *trial);

/* Whether this is the first time that the target meets `key`. */
bool trial_first_sight(Trial *trial, const char *key);
void trial_forget_sight(Trial *trial, const char *key);

/* Of the case's own answer. */
Signature trial_signature(const Trial *trial);

/* One of the trial's results, beside the happy path's for the same step. */
StepAnswer trial_answer(const Trial *trial, const StepResult *result);

/* The step of the plan that broke after the case; or NULL. */
static inline const Step *trial_broken_step(const Trial *trial) {
    return trial->later && !trial->later->is_case ? trial->later->step : NULL;
}

/* Notes that a later step broke. False if an earlier case is known to have broken it for good. */
bool trial_note_broken(const Trial *trial, const StepResult *later);

/* Raises the finding to one that a probe saw, unless it has a graver one. */
void trial_raise(Trial *trial, Finding finding, const char *note);

/* Whether the case, or the setup step that failed in its place, was stopped at the door. */
Door trial_door(const Trial *trial);

#endif
