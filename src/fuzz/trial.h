/* trial.h: sends one case, with the setup before it and the probes around it, and judges it.
 * Nothing is reported here, so narrowing can try cases too. */
#ifndef AAT_FUZZ_TRIAL_H
#define AAT_FUZZ_TRIAL_H

#include "fuzz/setup.h"
#include "fuzz/verdict.h"

typedef enum { LABEL_NONE, LABEL_FRESH, LABEL_REUSED, LABEL_REBUILT, LABEL_FAILED } SetupLabel;

/* Why a step other than the case itself was sent. */
typedef enum { ROLE_SETUP, ROLE_SEQUENCE, ROLE_FOLLOW, ROLE_READBACK, ROLE_AUTH } AsideRole;

typedef struct {
    const StepResult *result;
    AsideRole role;
    bool after_case, failed;
    const Value *plan_step; /* see Event */
} Aside;

typedef struct {
    /* Set by the caller. */
    Arena *arena;
    Lane *lane;
    Target *target;
    const Case *fuzz_case;
    const char *step_id;
    FamilySet probes; /* follow and readback, if they are to run */

    Setup *setup;
    SetupLabel label;
    LIST(Aside) asides;
    const StepResult *result; /* NULL if the setup failed */
    const StepResult *stale;  /* the answer that a rebuild replaced */
    const Value *plan_step;
    Judgement judgement;
    const char *error;             /* why the setup failed */
    const StepResult *unreachable; /* the case, or a copy, if it could not connect */
    const char *veto;              /* why the ledger refused its latest request, if it did */
    const char *note;              /* what a probe saw, as a sentence */
    const StepResult *witness;     /* the later step that failed */
    const Value *read_before;      /* the resource before the case, if it was read */
    const char *damaged;           /* the key that read back changed */
    size_t requests;               /* all that were sent for it */

    /* It is no case after all: it was vetoed or interrupted, or the budget ran out before it. */
    bool dropped;
} Trial;

/* Afterwards the setup holds only what the next case can use. */
void trial_run(Trial *trial);

/* The rest serves the families that send requests of their own. */

/* Counts requests against the budget. False if they may not be sent. */
bool trial_take(Trial *trial, size_t requests);

/* The options that send the trial's case. */
StepOptions trial_case_options(Trial *trial);

/* Sends a step in the setup's scope. NULL if it was vetoed or interrupted, or the budget has run
 * out.
 */
StepResult *trial_send(Trial *trial, const Step *step, StepOptions options);

/* The same, and adds it to the asides, but not to the setup. */
const StepResult *trial_send_aside(Trial *trial, const Step *step, StepOptions options,
                                   AsideRole role);

/* Adds a result that the caller got, under an ID of its own. */
void trial_add_aside(Trial *trial, StepResult *result, AsideRole role);

/* Sends the case as trial_send_aside would, and judges it. False if the trial is dropped. */
bool trial_send_case(Trial *trial, StepOptions options);

/* Makes a result that the caller got the case's own, and judges it. */
void trial_adopt(Trial *trial, const StepResult *result);

/* Sends the copies of `steps` that the setup lacks. False once one fails. */
bool trial_build(Trial *trial, const bool *steps);

/* Replaces the setup with a whole new copy. */
bool trial_rebuild(Trial *trial);

/* Whether this is the first time that the target meets `key`. */
bool trial_first_sight(Trial *trial, const char *key);

/* Raises the finding to one that a probe saw, unless it has a graver one. */
void trial_raise(Trial *trial, Finding finding, const char *note);

/* The node that the finding is about: the target's, unless a cleanup broke before its turn came. */
static inline const char *trial_operation(const Trial *trial) {
    return (trial->result ? trial->result->step : trial->target->step)->node->name;
}

/* Whether the case, or the setup step that failed in its place, was stopped at the door. */
Door trial_door(const Trial *trial);

/* "500", "NOT_FOUND" or "no response". */
const char *attempt_status_text(Arena *arena, const Attempt *attempt);

#endif
