#include "fuzz/play.h"

#include "fuzz/probes/auth.h"
#include "fuzz/probes/follow.h"
#include "fuzz/probes/readback.h"
#include "fuzz/probes/sequence.h"

#define STATE_REFUSALS_A_CHECK 8

static bool is_about_state(const Attempt *attempt) {
    return attempt_refused(attempt) && attempt->status != 400 && attempt->status != 422;
}

/* A later step may change any resource, and so may the steps of a longer sequence. */
static bool may_borrow(const Trial *trial) {
    SequenceKind kind = trial->fuzz_case->sequence.kind;
    Borrowing borrowing = trial->target->borrowing;
    if (trial->probes & FAMILY_BIT(FAMILY_FOLLOW))
        return false;
    return kind == SEQUENCE_TWICE ? borrowing != BORROWING_NO
                                  : borrowing == BORROWING_PROVED &&
                                        (kind == SEQUENCE_NONE || kind == SEQUENCE_AT_ONCE);
}

/* Drops what the trial cannot use of the copy that earlier ones have left. */
static void fit_copy(Trial *trial) {
    Setup *setup = trial->setup;
    const Target *target = trial->target;
    if (setup->uses > 0 && !trial->is_quick && !trial->lane->silent) {
        setup_note_change(setup, trial->arena, target->step->index);
        setup_tidy(setup);
    }
    if (may_borrow(trial) && setup->parts.count == 0) {
        setup->steps = target->inner_copies;
    } else if (!may_borrow(trial) && setup->steps != target->copies) {
        setup_retire(setup);
        setup->steps = target->copies;
    }
}

static bool widen_for(Trial *trial, const Step *failed) {
    pthread_mutex_lock(&trial->lane->lanes->lock);
    bool is_wider = target_is_thrifty(trial->target) && target_widen(trial->target, failed->index);
    pthread_mutex_unlock(&trial->lane->lanes->lock);
    return is_wider;
}

/* What was kept or borrowed may be full or used up by now, which is no fault of the setup. So it is
 * built again, with more of it new each time. */
static bool build_copy(Trial *trial) {
    Setup *setup = trial->setup;
    Target *target = trial->target;
    for (bool has_kept = setup->parts.count > 0; !sequence_build(trial); has_kept = false) {
        bool borrows = setup->steps != target->copies;
        if (trial->dropped || trial->unreachable || !(has_kept || borrows))
            return false;
        ExtraStep *failed = trial->veto ? NULL : &trial->extras.items[trial->extras.count - 1];
        if (failed)
            failed->failed = false;
        setup_retire(setup);
        if (!(failed && widen_for(trial, failed->result->step)) && borrows)
            target->borrowing = BORROWING_NO;
        setup->steps =
            borrows && target->borrowing != BORROWING_NO ? target->inner_copies : target->copies;
    }
    return true;
}

static bool prepare_copy(Trial *trial) {
    fit_copy(trial);
    size_t kept = trial->setup->parts.count, extras = trial->extras.count;
    bool built = build_copy(trial);
    trial->label = !built                         ? LABEL_FAILED
                   : trial->extras.count > extras ? LABEL_FRESH
                   : kept > 0                     ? LABEL_REUSED
                                                  : LABEL_NONE;
    return built;
}

/* A kept part of a copy has outlived other cases, so a refusal may be about its state. Each kind of
 * refusal that could be is checked once on a new copy. */
static bool may_blame_setup(Trial *trial) {
    const Attempt *attempt = &trial->result->last;
    CaseMode mode = trial->judgement.mode;
    bool about_value = !is_about_state(attempt);
    bool is_in_doubt =
        trial->is_on_used_setup &&
        (!about_value || (mode != MODE_NEGATIVE && trial->target->reuse == REUSE_HOPED));
    if (!attempt_refused(attempt) || trial->lane->silent || trial->fuzz_case->auth != CASE_AUTH_OWN)
        return false;
    is_in_doubt |= (trial->setup->replacements > 0 || trial->is_on_used_setup) &&
                   (mode == MODE_POSITIVE || (mode == MODE_EDGE && !about_value));
    return is_in_doubt && !target_edits_link(trial->arena, trial->target, trial->fuzz_case) &&
           trial_first_sight(trial, trial_signature(trial).text);
}

/* False if the case could not be sent again. */
static bool send_on_new_copy(Trial *trial) {
    const char *refusal = trial_signature(trial).text;
    bool was_used = trial->is_on_used_setup;
    trial->stale = trial->result;
    trial->result = NULL;
    trial->label = trial_rebuild(trial) ? LABEL_REBUILT : LABEL_FAILED;
    if (trial->label == LABEL_FAILED)
        return false;
    readback_before(trial);
    if (!trial_send_case(trial, trial_case_options(trial)))
        return false;
    if (text_equal(refusal, trial_signature(trial).text))
        return true;
    /* It was the setup, so the same refusal must be checked when it comes again. */
    trial_forget_sight(trial, refusal);
    if (was_used && trial->target->reuse == REUSE_HOPED) {
        trial->target->reuse = REUSE_NO;
        setup_note_change(trial->setup, trial->arena, trial->target->step->index);
    }
    return true;
}

static void send_single_case(Trial *trial) {
    readback_before(trial);
    if (!trial_send_case(trial, trial_case_options(trial)))
        return;
    bool stale = attempt_is_stale(&trial->result->last);
    bool inherited = trial->label == LABEL_REUSED || trial->setup->replacements > 0;
    if (inherited && (stale || may_blame_setup(trial)) && !send_on_new_copy(trial))
        return;
    if (trial->is_on_used_setup && attempt_accepted(&trial->result->last))
        trial->target->reuse = REUSE_PROVED;
    /* The plan's resource may have filled up, or another target may have removed it. */
    if (trial->target->adds_in_plan && !trial->setup->is_copy &&
        trial->fuzz_case->auth == CASE_AUTH_OWN && is_about_state(&trial->result->last))
        trial->target->doubts_plan = ++trial->target->state_refusals % STATE_REFUSALS_A_CHECK == 0;
    trial->setup->spoiled |= stale || attempt_is_stale(&trial->result->last);
    if (trial->fuzz_case->auth != CASE_AUTH_OWN) {
        auth_judge(trial);
        return;
    }
    readback_after(trial);
    follow_case(trial);
}

/* One request that shows the plan's own resources to be good enough saves a copy. */
static void try_plan(Trial *trial) {
    Target *target = trial->target;
    Setup *own = trial->setup = setup_of(trial->lane, target, false);
    bool is_twice = trial->fuzz_case->sequence.kind == SEQUENCE_TWICE;
    const StepResult *plain = trial_send_extra(
        trial, target->step, (StepOptions){.no_assertions = true, .no_retries = true},
        is_twice ? ROLE_SEQUENCE : ROLE_SETUP);
    if (plain && attempt_may_have_changed_state(&plain->last))
        setup_keep(own, plain, false);
    if (is_twice && plain && plain->has_outputs)
        trial->first = plain;
    else
        setup_tidy(own);
    atomic_store(target->read_only ? &target->on_plan : &target->adds_in_plan,
                 plain && plain->has_outputs);
}

static bool runs_on_plan(const Trial *trial) {
    const Target *target = trial->target;
    SequenceKind kind = trial->fuzz_case->sequence.kind;
    if (trial->first)
        return true;
    if (target->adds_in_plan && !trial->lane->silent)
        return trial->is_quick || kind == SEQUENCE_TWICE;
    return target->on_plan && kind == SEQUENCE_NONE && (target->read_only || !trial->lane->silent);
}

/* False if it got so far that the state of the plan's setup may have decided the answer. */
static bool is_stopped_on_plan(Trial *trial) {
    Setup *own = trial->setup = setup_of(trial->lane, trial->target, false);
    bool is_stranger = trial->fuzz_case->auth != CASE_AUTH_OWN;
    bool is_sent = trial_send_case(trial, trial_case_options(trial));
    setup_tidy(own);
    if (!is_sent)
        return true;
    const Attempt *attempt = &trial->result->last;
    if (trial_door(trial) == DOOR_PASSED && (!attempt->response || attempt->status >= 500 ||
                                             (is_stranger && attempt_accepted(attempt)))) {
        trial->result = NULL;
        trial->stops_early = false;
        return false;
    }
    if (is_stranger)
        auth_judge(trial);
    return true;
}

/* The answer that breaks the spec is there already, and its setup may be dear. */
static void adopt_happy_path(Trial *trial) {
    StepResult *result = arena_duplicate(trial->arena, trial->target->happy, sizeof *result);
    result->id = trial->step_id;
    result->is_case = true;
    trial->setup = setup_of(trial->lane, trial->target, false);
    log_window_open(&trial->window, trial->target->plan->campaign->options->log);
    trial_judge(trial, result);
}

void play_trial(Trial *trial) {
    Target *target = trial->target;
    if (trial->is_quick && text_equal(trial->fuzz_case->id, PLAIN_CASE) &&
        target_happy_breaks_spec(target)) {
        adopt_happy_path(trial);
        return;
    }
    if (trial->stops_early && !runs_on_plan(trial) && is_stopped_on_plan(trial))
        return;
    if (atomic_exchange(&target->doubts_plan, false))
        try_plan(trial);
    bool is_sequence = trial->fuzz_case->sequence.kind != SEQUENCE_NONE;

    Setup *setup = trial->setup = setup_of(trial->lane, target, !runs_on_plan(trial));
    trial->judgement.mode = trial->fuzz_case->mode;
    log_window_open(&trial->window, target->plan->campaign->options->log);
    if (!setup->is_copy || prepare_copy(trial)) {
        if (is_sequence)
            sequence_send(trial);
        else
            send_single_case(trial);
    }
    if (!trial->result)
        trial_fail_setup(trial);
    setup->spoiled |= target->settings.scope == FUZZ_SCOPE_ISOLATED;
    setup_tidy(setup);
}
