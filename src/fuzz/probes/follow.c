#include "fuzz/probes/follow.h"

#include "fuzz/probes/job.h"

/* A case of a read changes nothing, so under a budget only a few are worth a copy. */
#define FOLLOWED_READ_LIMIT 3

static bool is_broken(const FuzzedPlan *plan, const StepResult *result, const Attempt *happy) {
    const Attempt *attempt = &result->last;
    return plan_step_broke(plan, result) ||
           (attempt->status < 500 && judge_new_violation(attempt, happy));
}

/* `steps`, and what they need that the target's copy lacks. */
static StepSet with_needs(Trial *trial, const bool *steps) {
    const Topology *topology = trial->target->topology;
    StepSet wanted = steps_none(trial->arena, topology),
            covered = steps_none(trial->arena, topology);
    size_t target = trial->target->step->index;
    for (size_t i = topology->count; i-- > 0;) {
        wanted[i] |= steps[i];
        if (!steps[i] || covered[i])
            continue;
        StepSet copies = topology_copies(trial->arena, topology, i);
        steps_add(topology, wanted, copies);
        steps_add(topology, covered, copies);
    }
    for (size_t i = 0; i < topology->count; i++) {
        const StepResult *happy = wanted[i] ? plan_happy_result(trial->target->plan, i) : NULL;
        wanted[i] = happy && happy->has_outputs && i != target && !trial->target->copies[i];
    }
    return wanted;
}

static bool is_blocked(const Topology *topology, const Vertex *vertex, const bool *lost) {
    LIST_EACH (const InputLink, link, &vertex->links)
        if (lost[link->step])
            return true;
    LIST_EACH (const size_t, need, &vertex->needs)
        if (lost[*need] && !topology->vertices[*need].read_only)
            return true;
    return false;
}

const StepResult *follow_send(Trial *trial, const bool *steps, ExtraRole role) {
    const Topology *topology = trial->target->topology;
    StepSet wanted = with_needs(trial, steps), lost = steps_none(trial->arena, topology);
    for (size_t i = 0; i < topology->count; i++) {
        const Vertex *vertex = &topology->vertices[i];
        if (!wanted[i] || (lost[i] = is_blocked(topology, vertex, lost)))
            continue;
        const Attempt *happy = &plan_happy_result(trial->target->plan, i)->last;
        StepOptions options = {.no_assertions = true,
                               .no_retries = vertex->read_only && happy->retried_on.count > 0};
        const StepResult *result = trial_send_extra(trial, vertex->step, options, role);
        result = result && steps[i] && vertex->read_only ? job_await(trial, result, role) : result;
        lost[i] = !result || !result->has_outputs;
        if (!result)
            continue;
        setup_keep(trial->setup, result, true);
        if (attempt_may_have_changed_state(&result->last))
            setup_note_change(trial->setup, trial->arena, i);
        if (steps[i] &&
            (is_broken(trial->target->plan, result, happy) ||
             job_has_failed(trial, result, happy)) &&
            trial_note_broken(trial, result))
            return result;
    }
    return NULL;
}

static bool is_worth_a_copy(Trial *trial) {
    Target *target = trial->target;
    Lanes *lanes = trial->lane->lanes;
    if (!target->read_only || trial->lane->silent || !target_is_thrifty(target))
        return true;
    if (value_equal(trial->result->last.outputs, target->happy->last.outputs))
        return false;
    pthread_mutex_lock(&lanes->lock);
    bool worth = target->followed_reads++ < FOLLOWED_READ_LIMIT;
    pthread_mutex_unlock(&lanes->lock);
    return worth;
}

static void follow_up(Trial *trial) {
    StepSet steps = trial->target->followers;
    if (trial->suspect) {
        steps = steps_none(trial->arena, trial->target->topology);
        steps[trial->suspect->index] = true;
    }
    const StepResult *later = follow_send(trial, steps, ROLE_FOLLOW);
    if (later)
        follow_blame(trial, later);
    else if (!trial->lane->silent)
        trial->target->followed_well = true;
}

/* The plan's own setup must stay as the case left it, so the case is sent again on a copy. */
static void follow_on_copy(Trial *trial) {
    Setup *own = trial->setup;
    Setup *copy = trial->setup = setup_of(trial->lane, trial->target, true);
    StepOptions options = trial_case_options(trial);
    const StepResult *again =
        trial_build(trial, trial->target->copies)
            ? trial_send_extra(trial, trial->target->step, options, ROLE_FOLLOW)
            : NULL;
    if (again) {
        setup_keep(copy, again, true);
        setup_note_change(copy, trial->arena, trial->target->step->index);
    }
    if (again && attempt_accepted(&again->last))
        follow_up(trial);
    setup_tidy(copy);
    trial->setup = own;
}

void follow_blame(Trial *trial, const StepResult *later) {
    const char *flaw = !later->last.response || later->last.status >= 500 ? ""
                       : answer_has_failed(trial->arena, later->last.body)
                           ? " with a job that failed"
                           : " with a response that breaks the spec";
    trial->later = later;
    /* What broke it may sit in any part of the copy. */
    trial->setup->spoiled = true;
    trial_raise(trial, FINDING_LATER_ERROR,
                text_format(trial->arena, "%s accepted it, and then %s got %s%s",
                            trial->target->step->id, later->step->id,
                            attempt_status_text(trial->arena, &later->last), flaw));
}

void follow_case(Trial *trial) {
    const Target *target = trial->target;
    if (!(trial->probes & FAMILY_BIT(FAMILY_FOLLOW)) || !attempt_accepted(&trial->result->last) ||
        trial->later || !steps_any(target->topology, target->followers) || !is_worth_a_copy(trial))
        return;
    if (trial->setup->is_copy)
        follow_up(trial);
    else
        follow_on_copy(trial);
}
