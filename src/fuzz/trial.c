#include "fuzz/trial.h"

#include "base/interrupt.h"
#include "flow/door.h"
#include "flow/signature.h"
#include "fuzz/families/auth.h"
#include "fuzz/families/follow.h"
#include "fuzz/families/readback.h"
#include "fuzz/families/sequence.h"
#include "fuzz/record.h"

#define TRANSIENT_RESENDS 3

/* Past this many different answers, a target's error texts are not worth telling apart. */
#define SEEN_LIMIT 2000

const char *attempt_status_text(Arena *arena, const Attempt *attempt) {
    if (!attempt->response)
        return "no response";
    return attempt->response->grpc_code ? attempt->response->grpc_code
                                        : text_format(arena, "%d", attempt->status);
}

bool trial_take(Trial *trial, size_t requests) {
    return interrupt_count() == 0 &&
           (trial->lane->silent || budget_take(&trial->lane->session->budget, requests));
}

/* Returns what it was before. Only a hash of the key is kept. */
static bool set_seen(Trial *trial, const char *key, bool seen) {
    Target *target = trial->target;
    Arena *arena = target->fuzzer->arena;
    uint64_t hash = string_hash(string_of(key));
    String digest = {(const char *)&hash, sizeof hash};
    pthread_mutex_lock(&trial->lane->session->lock);
    MapEntry *entry = map_find(&target->seen, digest);
    bool before = entry ? entry->value != NULL : target->seen.count >= SEEN_LIMIT;
    if (entry)
        entry->value = seen ? target : NULL;
    else if (seen && !before)
        map_put(arena, &target->seen, string_copy(arena, digest), target);
    pthread_mutex_unlock(&trial->lane->session->lock);
    return before;
}

bool trial_first_sight(Trial *trial, const char *key) {
    return !set_seen(trial, key, true);
}

/* The user wrote the case, or asked for its input or its ID by name. */
static bool is_vouched(const Trial *trial) {
    const Target *target = trial->target;
    return !target->fuzzer->host->targets &&
           (trial->fuzz_case->pinned || target->settings.inputs.count > 0 ||
            target->settings.only.count > 0);
}

Door trial_door(const Trial *trial) {
    const StepResult *result = trial->result;
    LIST_EACH (const Aside, aside, &trial->asides)
        result = !trial->result && aside->failed ? aside->result : result;
    return result ? attempt_door(&result->last, flow_operation(trial->target->fuzzer->run->flow,
                                                               result->step->node))
                  : DOOR_PASSED;
}

StepOptions trial_case_options(Trial *trial) {
    const Case *fuzz_case = trial->fuzz_case;
    return (StepOptions){.id = trial->step_id,
                         .as_case = true,
                         .forced_input = fuzz_case->value ? fuzz_case->input : NULL,
                         .forced_value = fuzz_case->value,
                         .auth = fuzz_case->auth,
                         .patches = &fuzz_case->patches,
                         .is_fuzzing = true,
                         .is_vouched = is_vouched(trial)};
}

StepResult *trial_send(Trial *trial, const Step *step, StepOptions options) {
    if (!trial_take(trial, 1))
        return NULL;
    options.is_fuzzing = true;
    StepResult *result = step_run(trial->arena, trial->target->fuzzer->run->flow,
                                  trial->lane->client, &trial->setup->scope, step, &options);
    trial->requests += result->requests;
    if (!trial->lane->silent)
        budget_settle(&trial->lane->session->budget, 1, result->requests);
    if (result->last.failure == WIRE_CANNOT_CONNECT && !trial->result)
        trial->unreachable = result;
    trial->veto = result->last.veto;
    return result->verdict == VERDICT_ABORTED || trial->veto ? NULL : result;
}

void trial_add_aside(Trial *trial, StepResult *result, AsideRole role) {
    size_t repeats = 0;
    LIST_EACH (const Aside, earlier, &trial->asides)
        repeats += text_equal(earlier->result->step->id, result->step->id);
    result->id = text_format(trial->arena, "%s__%s", result->step->id, trial->step_id);
    if (repeats > 0)
        result->id = text_format(trial->arena, "%s_%zu", result->id, repeats + 1);
    Aside aside = {.result = result, .role = role, .after_case = trial->result != NULL};
    if (!target_is_deep(trial->target))
        aside.plan_step = record_plan_step(trial, result);
    LIST_PUSH(trial->arena, &trial->asides, aside);
}

const StepResult *trial_send_aside(Trial *trial, const Step *step, StepOptions options,
                                   AsideRole role) {
    StepResult *result = trial_send(trial, step, options);
    if (result)
        trial_add_aside(trial, result, role);
    return result;
}

void trial_adopt(Trial *trial, const StepResult *result) {
    const Target *target = trial->target;
    trial->result = result;
    trial->judgement = verdict_judge(trial->arena, trial->fuzz_case, result, &target->happy->last,
                                     &target->settings.accept);
    if (!target_is_deep(target))
        trial->plan_step = record_plan_step(trial, result);
    else if (follow_is_transient(target->fuzzer, result))
        trial->judgement.finding = FINDING_THROTTLED;
    /* A login page or "ok": false says nothing of the operation's own answers. */
    if (attempt_accepted(&result->last) && trial_door(trial) != DOOR_PASSED &&
        attempt_door(&target->happy->last, flow_operation(target->fuzzer->run->flow,
                                                          target->step->node)) == DOOR_PASSED &&
        (target->fuzzer->host->targets || trial_door(trial) == DOOR_LOGIN))
        trial->judgement.finding = FINDING_NONE;
    if (trial->judgement.finding == FINDING_REJECTED_VALID && !target->happy->has_outputs)
        trial->judgement.finding = FINDING_NONE;
}

bool trial_send_case(Trial *trial, StepOptions options) {
    const Step *step = trial->target->step;
    trial->result = NULL;
    const StepResult *result = trial_send(trial, step, options);
    /* What the happy path got past by retrying says nothing about the case. */
    for (size_t i = 0; i < TRANSIENT_RESENDS && result && target_is_deep(trial->target) &&
                       follow_is_transient(trial->target->fuzzer, result);
         i++)
        result = trial_send(trial, step, options);
    if (!result) {
        trial->dropped = true;
        return false;
    }
    trial_adopt(trial, result);
    if (attempt_may_have_changed_state(&result->last)) {
        bool followed = (trial->probes & FAMILY_BIT(FAMILY_FOLLOW)) && trial->setup->is_copy;
        setup_keep(trial->setup, result, followed);
        setup_note_change(trial->setup, trial->arena, step->index);
    }
    return true;
}

bool trial_build(Trial *trial, const bool *steps) {
    const Topology *topology = &trial->target->fuzzer->topology;
    for (size_t i = 0; i < topology->count; i++) {
        if (!steps[i] || setup_part(trial->setup, i))
            continue;
        const StepResult *copy =
            trial_send_aside(trial, topology->vertices[i].step, (StepOptions){0}, ROLE_SETUP);
        if (!copy && trial->veto) {
            trial->error = text_format(trial->arena,
                                       "its copy of setup step %s was not sent: through %s it "
                                       "could change data that this run did not make",
                                       topology->vertices[i].step->id, trial->veto);
            trial->setup->spoiled = true;
            return false;
        }
        if (!copy) {
            trial->dropped = !trial->result;
            return false;
        }
        setup_keep(trial->setup, copy, true);
        if (!step_result_goes_on(copy)) {
            trial->asides.items[trial->asides.count - 1].failed = true;
            trial->error = text_format(trial->arena, "its copy of setup step %s failed", copy->id);
            trial->setup->spoiled = true;
            return false;
        }
    }
    return true;
}

bool trial_rebuild(Trial *trial) {
    setup_retire(trial->setup);
    return trial_build(trial, trial->target->copies);
}

static bool prepare_copy(Trial *trial) {
    Setup *setup = trial->setup;
    size_t kept = setup->parts.count, asides = trial->asides.count;
    bool built = sequence_build(trial);
    if (!built && !trial->dropped && kept > 0 && !trial->unreachable) {
        /* What was kept may be full or used up by now, which is no fault of the setup. */
        if (!trial->veto)
            trial->asides.items[trial->asides.count - 1].failed = false;
        setup_retire(setup);
        built = sequence_build(trial);
    }
    trial->label = !built                         ? LABEL_FAILED
                   : trial->asides.count > asides ? LABEL_FRESH
                   : kept > 0                     ? LABEL_REUSED
                                                  : LABEL_NONE;
    return built;
}

/* A part of a worn copy has outlived many cases, so a refusal may be about its state. Each kind of
 * refusal that could be is checked once on a new copy. */
static bool may_blame_wear(Trial *trial) {
    const Attempt *attempt = &trial->result->last;
    bool about_value = attempt->status == 400 || attempt->status == 422;
    if (trial->setup->wear == 0 || !attempt_refused(attempt) || trial->lane->silent ||
        trial->fuzz_case->auth != CASE_AUTH_OWN || trial->judgement.mode == MODE_NEGATIVE ||
        (trial->judgement.mode == MODE_EDGE && about_value))
        return false;
    return trial_first_sight(trial, signature_of(trial->arena, &trial->result->last,
                                                 trial->result->inputs, trial->fuzz_case)
                                        .text);
}

static void send_plain_case(Trial *trial) {
    readback_before(trial);
    if (!trial_send_case(trial, trial_case_options(trial)))
        return;
    bool stale = attempt_is_stale(&trial->result->last);
    bool inherited = trial->label == LABEL_REUSED || trial->setup->wear > 0;
    if (inherited && (stale || may_blame_wear(trial))) {
        const char *refusal = signature_of(trial->arena, &trial->result->last,
                                           trial->result->inputs, trial->fuzz_case)
                                  .text;
        trial->stale = trial->result;
        trial->result = NULL;
        trial->label = trial_rebuild(trial) ? LABEL_REBUILT : LABEL_FAILED;
        if (trial->label == LABEL_FAILED)
            return;
        readback_before(trial);
        if (!trial_send_case(trial, trial_case_options(trial)))
            return;
        /* It was the wear, so the same refusal must be checked when it comes again. */
        if (!text_equal(refusal, signature_of(trial->arena, &trial->result->last,
                                              trial->result->inputs, trial->fuzz_case)
                                     .text))
            set_seen(trial, refusal, false);
    }
    trial->setup->spoiled |= stale || attempt_is_stale(&trial->result->last);
    if (trial->fuzz_case->auth != CASE_AUTH_OWN) {
        auth_judge(trial);
        return;
    }
    readback_after(trial);
    follow_case(trial);
}

void trial_raise(Trial *trial, Finding finding, const char *note) {
    FindingSet failing = trial->target->settings.fail;
    Finding held = trial->judgement.finding;
    bool stands = held != FINDING_NONE && held != FINDING_UNDOCUMENTED_STATUS &&
                  held != FINDING_REJECTED_VALID && held != FINDING_ACCEPTED_INVALID &&
                  held != FINDING_VALUE_CHANGED;
    if (stands || ((failing & FINDING_BIT(held)) && !(failing & FINDING_BIT(finding))))
        return;
    trial->judgement.finding = finding;
    trial->note = note;
}

void trial_run(Trial *trial) {
    Target *target = trial->target;
    bool is_sequence = trial->fuzz_case->sequence.kind != SEQUENCE_NONE;
    bool on_plan = target->on_plan && !is_sequence && (target->read_only || !trial->lane->silent);
    Setup *setup = trial->setup = lane_setup(trial->lane, target, !on_plan);
    trial->judgement.mode = trial->fuzz_case->mode;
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
