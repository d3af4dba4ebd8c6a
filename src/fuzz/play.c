#include "fuzz/play.h"

#include "fuzz/probes/auth.h"
#include "fuzz/probes/follow.h"
#include "fuzz/probes/readback.h"
#include "fuzz/probes/sequence.h"

static bool prepare_copy(Trial *trial) {
    Setup *setup = trial->setup;
    size_t kept = setup->parts.count, extras = trial->extras.count;
    bool built = sequence_build(trial);
    if (!built && !trial->dropped && kept > 0 && !trial->unreachable) {
        /* What was kept may be full or used up by now, which is no fault of the setup. */
        if (!trial->veto)
            trial->extras.items[trial->extras.count - 1].failed = false;
        setup_retire(setup);
        built = sequence_build(trial);
    }
    trial->label = !built                         ? LABEL_FAILED
                   : trial->extras.count > extras ? LABEL_FRESH
                   : kept > 0                     ? LABEL_REUSED
                                                  : LABEL_NONE;
    return built;
}

/* A kept part of a copy has outlived many cases, so a refusal may be about its state. Each kind of
 * refusal that could be is checked once on a new copy. */
static bool may_blame_setup(Trial *trial) {
    const Attempt *attempt = &trial->result->last;
    bool about_value = attempt->status == 400 || attempt->status == 422;
    if (trial->setup->replacements == 0 || !attempt_refused(attempt) || trial->lane->silent ||
        trial->fuzz_case->auth != CASE_AUTH_OWN || trial->judgement.mode == MODE_NEGATIVE ||
        (trial->judgement.mode == MODE_EDGE && about_value))
        return false;
    return trial_first_sight(trial, trial_signature(trial).text);
}

static void send_plain_case(Trial *trial) {
    readback_before(trial);
    if (!trial_send_case(trial, trial_case_options(trial)))
        return;
    bool stale = attempt_is_stale(&trial->result->last);
    bool inherited = trial->label == LABEL_REUSED || trial->setup->replacements > 0;
    if (inherited && (stale || may_blame_setup(trial))) {
        const char *refusal = trial_signature(trial).text;
        trial->stale = trial->result;
        trial->result = NULL;
        trial->label = trial_rebuild(trial) ? LABEL_REBUILT : LABEL_FAILED;
        if (trial->label == LABEL_FAILED)
            return;
        readback_before(trial);
        if (!trial_send_case(trial, trial_case_options(trial)))
            return;
        /* It was the setup, so the same refusal must be checked when it comes again. */
        if (!text_equal(refusal, trial_signature(trial).text))
            trial_forget_sight(trial, refusal);
    }
    trial->setup->spoiled |= stale || attempt_is_stale(&trial->result->last);
    if (trial->fuzz_case->auth != CASE_AUTH_OWN) {
        auth_judge(trial);
        return;
    }
    readback_after(trial);
    follow_case(trial);
}

void play_trial(Trial *trial) {
    Target *target = trial->target;
    bool is_sequence = trial->fuzz_case->sequence.kind != SEQUENCE_NONE;
    bool on_plan = target->on_plan && !is_sequence && (target->read_only || !trial->lane->silent);
    Setup *setup = trial->setup = setup_of(trial->lane, target, !on_plan);
    trial->judgement.mode = trial->fuzz_case->mode;
    log_window_open(&trial->window, target->plan->campaign->options->log);
    if (!setup->is_copy || prepare_copy(trial)) {
        if (is_sequence)
            sequence_send(trial);
        else
            send_plain_case(trial);
    }
    if (!trial->result) {
        trial->label = LABEL_FAILED;
        trial->judgement = (Judgement){.mode = trial->fuzz_case->mode, .finding = FINDING_NOT_SENT};
    }
    setup->spoiled |= target->settings.scope == FUZZ_SCOPE_ISOLATED;
    setup_tidy(setup);
}
