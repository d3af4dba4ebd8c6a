#include "fuzz/trial.h"

#include <sched.h>

#include "base/interrupt.h"
#include "base/lanes.h"
#include "fuzz/plan_step.h"

#define TRANSIENT_RESENDS 3

/* What many cases have left in one resource makes it slow, or full. */
#define USE_LIMIT 40

#define LEAST_TIMEOUT (2 * SECOND)
#define START_PATIENCE (200 * MILLISECOND)

/* Past this many different answers, a target's error texts are not worth telling apart. */
#define SEEN_LIMIT 2000

Trial trial_again(Arena *arena, Lane *lane, const Suspect *suspect) {
    Case *fuzz_case = ARENA_NEW(arena, Case);
    *fuzz_case = case_copy(arena, &suspect->fuzz_case);
    return (Trial){.arena = arena,
                   .lane = lane,
                   .target = suspect->origin,
                   .fuzz_case = fuzz_case,
                   .step_id = text_format(arena, "%s_again", suspect->step_id)};
}

bool trial_has_room(const Trial *trial, size_t requests) {
    const Share *own = &trial->lane->lanes->share;
    Share share = trial->lane->silent ? share_of_all(own->budget) : *own;
    return interrupt_count() == 0 && share_has_room(&share, requests);
}

/* Returns what it was before. Only a hash of the key is kept. */
static bool set_seen(Trial *trial, const char *key, bool seen) {
    Target *target = trial->target;
    Arena *arena = target->plan->arena;
    uint64_t hash = string_hash(string_of(key));
    String digest = BYTES_OF(hash);
    pthread_mutex_lock(&trial->lane->lanes->lock);
    MapEntry *entry = map_find(&target->seen, digest);
    bool before = entry ? entry->value != NULL : target->seen.count >= SEEN_LIMIT;
    if (entry)
        entry->value = seen ? target : NULL;
    else if (seen && !before)
        map_put(arena, &target->seen, string_copy(arena, digest), target);
    pthread_mutex_unlock(&trial->lane->lanes->lock);
    return before;
}

bool trial_first_sight(Trial *trial, const char *key) {
    return !set_seen(trial, key, true);
}

void trial_forget_sight(Trial *trial, const char *key) {
    set_seen(trial, key, false);
}

Signature trial_signature(const Trial *trial) {
    return signature_of(trial->arena, &trial->result->last, trial->result->inputs,
                        trial->fuzz_case);
}

StepAnswer trial_answer(const Trial *trial, const StepResult *result) {
    const StepResult *happy =
        result ? scope_find(&trial->target->plan->run->scope, result->step->id) : NULL;
    return (StepAnswer){.result = result,
                        .happy = happy ? &happy->last : NULL,
                        .trace = log_window_trace(&trial->window, result)};
}

bool trial_note_broken(const Trial *trial, const StepResult *later) {
    Lanes *lanes = trial->lane->lanes;
    const char *symptom =
        symptom_of_answer(trial->arena, trial_answer(trial, later), trial->fuzz_case);
    pthread_mutex_lock(&lanes->lock);
    bool is_new_damage = causes_note_broken(lanes->results->causes, symptom);
    pthread_mutex_unlock(&lanes->lock);
    return is_new_damage;
}

/* The user wrote the case, or asked for its input or its ID by name. */
static bool is_vouched(const Trial *trial) {
    const Target *target = trial->target;
    return !target->plan->host->is_from_spec &&
           (trial->fuzz_case->pinned || target->settings.inputs.count > 0 ||
            target->settings.only.count > 0);
}

Door trial_door(const Trial *trial) {
    const StepResult *result = trial->result;
    LIST_EACH (const ExtraStep, extra, &trial->extras)
        result = !trial->result && extra->failed ? extra->result : result;
    return result ? attempt_door(&result->last,
                                 flow_operation(trial->target->flow, result->step->node))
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

static bool is_ignored(const Trial *trial, Finding finding) {
    return trial->target->plan->campaign->options->ignore & FINDING_BIT(finding);
}

/* What is not going to be examined has only this one chance at its trace. */
static void read_log(Trial *trial, const StepResult *result) {
    const Target *target = trial->target;
    LogWait wait = trial->fuzz_case->found == FINDING_LOGGED_CRASH ? WAIT_ALWAYS : trial->log_wait;
    if ((wait == WAIT_ALWAYS && !result->is_case) ||
        (wait == WAIT_IF_LATE &&
         (!target->handling->has_causes || target->plan->campaign->options->no_narrow)))
        wait = WAIT_IF_BROKEN;
    log_window_close(trial->arena, &trial->window, result, wait);
}

static StepResult *run_step(Trial *trial, const Step *step, const StepOptions *options) {
    Lane *lane = trial->lane;
    const Flow *flow = trial->target->flow;
    bool is_write = !node_is_read_only(flow, step->node, READS_BY_EFFECT);
    if (is_write)
        lane_begin_write(lane);
    StepResult *result =
        step_run(trial->arena, flow, lane->client, &trial->setup->scope, step, options);
    if (is_write)
        lane_end_write(lane);
    return result;
}

static bool was_stopped(const StepResult *result) {
    return result->verdict == VERDICT_ABORTED || result->last.veto || result->last.is_over_budget;
}

/* Like trial_send, but gives a result that was cut short too. */
static StepResult *send_step(Trial *trial, const Step *step, StepOptions options) {
    trial->veto = NULL;
    if (!trial_has_room(trial, 1))
        return NULL;
    options.is_fuzzing = true;
    log_window_open(&trial->window, trial->target->plan->campaign->options->log);
    StepResult *result = run_step(trial, step, &options);
    read_log(trial, result);
    trial->requests += result->requests;
    if (result->last.failure == WIRE_CANNOT_CONNECT && !trial->result)
        trial->unreachable = result;
    trial->veto = result->last.veto;
    return was_stopped(result) ? NULL : result;
}

StepResult *trial_send(Trial *trial, const Step *step, StepOptions options) {
    StepResult *result = send_step(trial, step, options);
    if (!result || !result->last.is_cut_short)
        return result;
    setup_keep(trial->setup, result, false);
    trial->setup->spoiled = true;
    return NULL;
}

typedef struct {
    Trial *trial;
    StepOptions options;
    size_t count;
    atomic_size_t ready;
    Arena **arenas;
    StepResult **results;
} Volley;

static void fire(void *state, size_t index) {
    Volley *volley = state;
    const Trial *trial = volley->trial;
    const Flow *flow = trial->target->flow;
    Client *client = client_create(&flow->connection->client);
    /* Not a barrier, which would wait for ever for a thread that could not be started. */
    Duration give_up = clock_monotonic() + START_PATIENCE;
    atomic_fetch_add(&volley->ready, 1);
    while (atomic_load(&volley->ready) < volley->count && clock_monotonic() < give_up)
        sched_yield();
    volley->results[index] = step_run(volley->arenas[index], flow, client, &trial->setup->scope,
                                      trial->target->step, &volley->options);
    client_destroy(client);
}

StepResult **trial_send_at_once(Trial *trial, size_t count) {
    Arena *arena = trial->arena;
    Volley volley = {.trial = trial,
                     .options = trial_case_options(trial),
                     .count = count,
                     .arenas = ARENA_ARRAY(arena, Arena *, count),
                     .results = ARENA_ARRAY(arena, StepResult *, count)};
    volley.options.no_retries = true;
    volley.options.inputs = step_preview(arena, trial->target->flow, &trial->setup->scope,
                                         trial->target->step, &volley.options)
                                ->inputs;
    for (size_t i = 0; i < count; i++)
        arena_adopt(arena, volley.arenas[i] = arena_create());
    /* Requests that are meant to collide must not queue behind others. */
    lane_hold_writes(trial->lane);
    lanes_run(count, fire, &volley);
    lane_release_writes(trial->lane);
    for (size_t i = 0; i < count; i++) {
        trial->dropped |= was_stopped(volley.results[i]);
        trial->requests += volley.results[i]->requests;
    }
    return volley.results;
}

static Duration usual_duration(const Target *target) {
    Duration own = target->happy->last.duration,
             any = target->plan->campaign->budget.usual[SPEND_ON_WORK];
    return own > any ? own : any;
}

/* Under a time limit, a case waits only so long as its operation's answers give reason to. The
 * first that runs out of that is sent again with the whole timeout, to tell slow from hung. */
static const StepResult *send_in_time(Trial *trial, StepOptions options) {
    Target *target = trial->target;
    if (!target_is_thrifty(target) || target->plan->campaign->budget.length == 0)
        return send_step(trial, target->step, options);
    options.timeout = LEAST_TIMEOUT + SLOW_FACTOR * usual_duration(target) + 2 * target->slowest;
    const StepResult *result = send_step(trial, target->step, options);
    if (result && result->last.is_cut_short && !atomic_exchange(&target->is_awaited, true)) {
        options.timeout = 0;
        const StepResult *patient = send_step(trial, target->step, options);
        if (patient) {
            setup_keep(trial->setup, result, false);
            result = patient;
        }
        target->hangs = result->last.failure == WIRE_TIMEOUT && !result->last.is_cut_short;
        target->is_awaited = !result->last.response;
    }
    if (result && result->last.response && result->last.duration > target->slowest)
        target->slowest = result->last.duration;
    return result;
}

void trial_add_extra(Trial *trial, StepResult *result, ExtraRole role) {
    size_t repeats = 0;
    LIST_EACH (const ExtraStep, earlier, &trial->extras)
        repeats += text_equal(earlier->result->step->id, result->step->id);
    result->id = text_format(trial->arena, "%s__%s", result->step->id, trial->step_id);
    if (repeats > 0)
        result->id = text_format(trial->arena, "%s_%zu", result->id, repeats + 1);
    ExtraStep extra = {.result = result, .role = role, .after_case = trial->result != NULL};
    if (trial->target->handling->is_counted)
        extra.plan_step =
            plan_step_record(trial->arena, &trial->setup->scope, trial->fuzz_case, result);
    LIST_PUSH(trial->arena, &trial->extras, extra);
}

const StepResult *trial_send_extra(Trial *trial, const Step *step, StepOptions options,
                                   ExtraRole role) {
    StepResult *result = trial_send(trial, step, options);
    if (result)
        trial_add_extra(trial, result, role);
    return result;
}

static bool has_logged_crash(Trial *trial) {
    Lanes *lanes = trial->lane->lanes;
    const Attempt *attempt = &trial->result->last;
    read_log(trial, trial->result);
    const Trace *trace = log_window_trace(&trial->window, trial->result);
    if (!trace || !trace->is_crash || !attempt->response || attempt->status >= 500 ||
        is_ignored(trial, FINDING_LOGGED_CRASH) ||
        (!trace->is_defect && target_fails_on(trial->target, trial->own_finding)))
        return false;
    pthread_mutex_lock(&lanes->lock);
    bool is_suspect = crash_is_worth_a_look(crashes_get(&lanes->results->causes->crashes, trace),
                                            lanes->jobs == 1 || trial->lane->silent);
    pthread_mutex_unlock(&lanes->lock);
    return is_suspect;
}

/* What the happy path got past by retrying says nothing about the case. */
static bool is_transient(const Target *target, const StepResult *result) {
    return target->handling->resends_transient && plan_got_past(target->plan, result);
}

void trial_judge(Trial *trial, const StepResult *result) {
    const Target *target = trial->target;
    trial->result = result;
    if (target->handling->is_counted)
        trial->plan_step =
            plan_step_record(trial->arena, &trial->setup->scope, trial->fuzz_case, result);
    Criteria criteria = {.happy = target->happy,
                         .accept = target->settings.accept,
                         .ignore = target->plan->campaign->options->ignore,
                         .door = trial_door(trial),
                         .happy_door = target_happy_door(target),
                         .is_from_spec = target->plan->host->is_from_spec,
                         .reads_refusals = target->handling->reads_refusals,
                         .is_transient = is_transient(target, result),
                         .usual = usual_duration(target),
                         .minds_slow = target_is_thrifty(target),
                         .is_known_hang = target->hangs};
    trial->judgement = judge_answer(trial->arena, trial->fuzz_case, result, &criteria);
    trial->dropped |= trial->judgement.is_void;
    if (trial->judgement.finding == FINDING_SLOW)
        trial->note = trial->judgement.slowness;
    trial->own_finding = trial->judgement.finding;
    if (has_logged_crash(trial))
        trial->judgement.finding = FINDING_LOGGED_CRASH;
}

/* A change that crashed may have been half made, and would break every case after it. */
static bool keeps_setup(const Trial *trial) {
    const Target *target = trial->target;
    bool only_adds = target->operation->effect == EFFECT_CREATE;
    return target->reuse != REUSE_NO && trial->setup->uses < USE_LIMIT &&
           (trial->is_quick ? only_adds || attempt_accepted(&trial->result->last)
                            : only_adds && trial->lane->silent && !trial->probes);
}

bool trial_send_case(Trial *trial, StepOptions options) {
    Setup *setup = trial->setup;
    trial->result = NULL;
    trial->is_on_used_setup = setup->uses > 0 && setup->parts.count > 0;
    const StepResult *result = send_in_time(trial, options);
    for (size_t i = 0; i < TRANSIENT_RESENDS && result && is_transient(trial->target, result); i++)
        result = send_in_time(trial, options);
    if (!result) {
        trial->dropped = true;
        return false;
    }
    trial_judge(trial, result);
    if (!attempt_may_have_changed_state(&result->last))
        return !trial->dropped;
    setup_keep(setup, result, (trial->probes & FAMILY_BIT(FAMILY_FOLLOW)) && setup->is_copy);
    if (keeps_setup(trial)) {
        setup->uses++;
        setup_forget_snapshot(setup);
    } else {
        setup_note_change(setup, trial->arena, trial->target->step->index);
    }
    return !trial->dropped;
}

bool trial_build(Trial *trial, const bool *steps) {
    const Topology *topology = trial->target->topology;
    for (size_t i = 0; i < topology->count; i++) {
        if (!steps[i] || setup_part(trial->setup, i))
            continue;
        const StepResult *copy =
            trial_send_extra(trial, topology->vertices[i].step, (StepOptions){0}, ROLE_SETUP);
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
            trial->extras.items[trial->extras.count - 1].failed = true;
            trial->error =
                text_format(trial->arena, "its copy of setup step %s failed",
                            trial->target->handling->has_causes ? copy->step->id : copy->id);
            trial->setup->spoiled = true;
            return false;
        }
    }
    return true;
}

void trial_fail_setup(Trial *trial) {
    trial->label = LABEL_FAILED;
    trial->judgement = (Judgement){.mode = trial->fuzz_case->mode, .finding = FINDING_NOT_SENT};
}

bool trial_rebuild(Trial *trial) {
    setup_retire(trial->setup);
    return trial_build(trial, trial->setup->steps);
}

void trial_raise(Trial *trial, Finding finding, const char *note) {
    FindingSet failing = trial->target->settings.fail;
    Finding held = trial->judgement.finding;
    bool stands = held != FINDING_NONE && held != FINDING_UNDOCUMENTED_STATUS &&
                  held != FINDING_REJECTED_VALID && held != FINDING_ACCEPTED_INVALID &&
                  held != FINDING_VALUE_CHANGED &&
                  !(held == FINDING_SCHEMA_VIOLATION &&
                    answer_shares_flaw(trial_answer(trial, trial->result)));
    if (stands || is_ignored(trial, finding) ||
        ((failing & FINDING_BIT(held)) && !(failing & FINDING_BIT(finding))))
        return;
    trial->judgement.finding = finding;
    trial->note = note;
}
